"""The template tag that puts the floor on the admin's first page."""

from typing import Any

from django import template
from django.template.loader import render_to_string

from tables.overview.admin.first_page import PARTS_TEMPLATE, parts_context

register = template.Library()


@register.simple_tag(takes_context=True)
def overview(context: Any) -> str:
    return render_to_string(PARTS_TEMPLATE, parts_context(context.request), context.request)
