"""A table's settled rounds, and its shoes for checking the shuffles."""

from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from blackjack_api.core.api.endpoints import RequestContext, operation
from blackjack_api.core.api.paging import IntegerKey, PageQuerySerializer, page_of, paginate_in_chunks
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.events import Card
from blackjack_api.values.times import Timestamp, format_datetime
from tables.engine.state import ShoeState
from tables.models import Shoe
from tables.play.api.access import TableEndpoint
from tables.play.presenters.history import RoundView, round_views, settled_rounds
from tables.play.store.shoes import split_cards

ROUNDS_AT_A_TIME = 10  # a round with 50 seats is 60 KB
SHOES_AT_A_TIME = 60
_BY_NUMBER = {"number": IntegerKey}


class RoundListEndpoint(TableEndpoint):
    scheduling = Scheduling(pool="heavy")

    @operation(
        "list_rounds", "List the settled rounds", query=PageQuerySerializer, response=page_of(RoundView), public=True
    )
    def get(self, context: RequestContext, id: str) -> object:
        rounds, show = (
            settled_rounds(self.read_snapshot(context, id).state.id),
            partial(round_views, viewer=context.viewer),
        )
        return paginate_in_chunks(context, rounds, show, _BY_NUMBER, ROUNDS_AT_A_TIME)


class RoundDetailEndpoint(TableEndpoint):
    @operation("get_round", "Read a settled round, move by move", response=RoundView, public=True)
    def get(self, context: RequestContext, id: str, number: int) -> RoundView:
        if found := list(settled_rounds(self.read_snapshot(context, id).state.id).filter(number=number)):
            return next(round_views(found, context.viewer))
        raise ServiceError("round_not_found", round=number)


class ShoeRecord(Struct):
    """A shoe's commitment and seeds. `client_seed` is null until the shuffle. `server_seed` and the `dealt` cards,
    which begin with any burnt ones, are null until the shoe is retired.

    `restored_at` is when a restore from a backup last touched it: that retired it early, or gave it a new seed before
    its shuffle. `replaced_commitments` are those of the seeds that it had before, oldest first.
    """

    number: int
    decks: int
    commitment: str
    client_seed: str | None
    server_seed: str | None
    dealt: list[Card] | None
    restored_at: Timestamp | None
    replaced_commitments: list[str]
    deck_size: Annotated[int, Meta(description="52, or 48 for decks without the tens.")] = 52


def _record(in_use: ShoeState, shoe: Shoe) -> ShoeRecord:
    restore = format_datetime(shoe.restored_at) if shoe.restored_at else None, shoe.replaced_commitments or []
    decks = shoe.decks or in_use.decks
    record = ShoeRecord(shoe.number, decks, shoe.commitment, shoe.client_seed, None, None, *restore)
    record.deck_size = shoe.deck_size or len(shoe.cards or "") // 2 // decks or in_use.deck_size
    if shoe.dealt is not None:
        record.server_seed, record.dealt = shoe.server_seed, split_cards(shoe.cards or "")[: shoe.dealt]
    return record


class ShoeListEndpoint(TableEndpoint):
    scheduling = Scheduling(pool="heavy")

    @operation(
        "list_shoes", "List a table's shoes", query=PageQuerySerializer, response=page_of(ShoeRecord), public=True
    )
    def get(self, context: RequestContext, id: str) -> object:
        """Newest first, starting with the shoe in use."""
        in_use = self.read_snapshot(context, id).state.shoe
        shoes = Shoe.objects.filter(table=id, number__lte=in_use.number)
        show = partial(_record, in_use)
        return paginate_in_chunks(context, shoes, lambda chunk: map(show, chunk), _BY_NUMBER, SHOES_AT_A_TIME)


class ShoeDetailEndpoint(TableEndpoint):
    @operation("get_shoe", "Read a shoe's commitment and seeds", response=ShoeRecord, public=True)
    def get(self, context: RequestContext, id: str, number: int) -> ShoeRecord:
        in_use = self.read_snapshot(context, id).state.shoe
        if shoe := Shoe.objects.filter(table=id, number=number).first():
            return _record(in_use, shoe)
        raise ServiceError("shoe_not_found", shoe=number)
