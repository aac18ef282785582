from django import template

from blackjack_api.core.models import Service

register = template.Library()


@register.simple_tag
def site_name() -> str:
    return Service.current().name
