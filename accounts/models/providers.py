"""Outside sign-in providers. They are django-allauth's rows, under the name that the manual and the admin use."""

from allauth.socialaccount.models import SocialAccount, SocialApp
from django.db.models import QuerySet

OPENID_CONNECT = "openid_connect"


class Provider(SocialApp):
    """Its `settings` hold `server_url` for OpenID Connect, and `registers`, which is true if it admits newcomers."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = "sign-in provider"

    @property
    def public_id(self) -> str:
        return self.provider_id or self.provider

    @property
    def identities(self) -> QuerySet[SocialAccount]:
        return SocialAccount.objects.filter(provider=self.public_id)
