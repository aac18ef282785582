from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "accounts.sign_in.admin_site.GuardedSite"
