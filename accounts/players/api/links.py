"""The endpoint that spends a sign-in link for a browser session."""

import time

from accounts.integrations.services.apps import secret_digest
from accounts.players.api.authentication import SessionAuthentication
from accounts.players.api.sign_in import Session, open_session, session_of
from accounts.players.services.links import LINK_DIGEST, RECOVERING_UNTIL, RECOVERY_SECONDS, find_link, spend_link
from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.values.errors import ServiceError


class LinkSerializer(fields.InputSerializer):
    secret = fields.text("What follows `#/link/` in the link.", 200, required=True)
    replace = fields.boolean("Sign out whoever else is signed in. Ask them first.")
    example = {"secret": "the end of your link"}


class SessionLinkEndpoint(Endpoint):
    authentication_classes = (SessionAuthentication,)

    @operation(
        "open_link",
        "Sign a browser in with a link",
        body=LinkSerializer,
        response=Session,
        status=201,
        public=True,
    )
    def post(self, context: RequestContext) -> Session:
        """The built-in pages call this. It needs the `csrftoken` cookie, and its value in `X-CSRFToken`.

        A link works in one browser. With an app's link, the session ends when its token is revoked or expires.
        """
        SessionAuthentication().enforce_csrf(self.request)  # DRF checks only those who are signed in
        request, secret = context.request, context.data["secret"]
        if context.user and request.session.get(LINK_DIGEST) == secret_digest(secret):
            return session_of(request, context.user)  # another tab, or an earlier try, has done the work
        browser = request.META["CSRF_COOKIE"]
        link = find_link(secret, browser)
        assert link.player is not None
        if context.user not in (None, link.player) and not context.data.get("replace"):
            raise ServiceError("signed_in_as_another", display_name=link.player.shown_name)
        spend_link(link.token_id, secret, browser)
        open_session(request, link.player, link.token_id if link.app_id else None)
        request.session[LINK_DIGEST] = secret_digest(secret)
        if not link.app_id:
            request.session[RECOVERING_UNTIL] = int(time.time()) + RECOVERY_SECONDS
        return session_of(request, link.player)
