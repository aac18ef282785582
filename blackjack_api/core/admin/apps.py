from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "blackjack_api.core.admin.site.Site"
