"""The endpoint that lists a private table's members, so that its owner can remove one who is not there."""

from msgspec import Struct

from accounts.models import Player
from blackjack_api.core.api.endpoints import RequestContext, operation
from blackjack_api.values.names import DisplayName
from tables.play.api.access import TableEndpoint


class TableMember(Struct):
    player: str
    display_name: DisplayName


class TableMembers(Struct):
    results: list[TableMember]


class MembersEndpoint(TableEndpoint):
    @operation("list_members", "List a private table's members", response=TableMembers, callers=("player", "app"))
    def get(self, context: RequestContext, id: str) -> TableMembers:
        """For its owner, its app, or staff. The longest standing come first, and the owner is not among them."""
        state = self.read_snapshot(context, id).state
        is_owner = context.user and state.owner == context.viewer
        if not (is_owner or context.credential.manages_tenant(state.app)):
            context.credential.require("tables.change_table", instead="The table's owner may do it too.")
        ids = list(state.membership.members) if state.membership else []
        players = Player.objects.filter(deleted_at=None).in_bulk(ids)
        members = [players[each] for each in ids if each in players]
        return TableMembers([TableMember(each.username, each.shown_name) for each in members])
