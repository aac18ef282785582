"""A table's shoes, for checking its shuffles."""

from msgspec import Struct

from blackjack_api.core.endpoints import Call, Endpoint, operation
from blackjack_api.core.paging import PageQuery, WholeKey, page_of, paginate
from blackjack_api.core.refusal import Refusal
from tables.engine.shapes import Card
from tables.models import Shoe
from tables.services.changes import look_at_table
from tables.store.shoes import split_cards


class ShoeRecord(Struct):
    """`client_seed` is null until the shuffle; `server_seed` and the `dealt` cards until the shoe is retired."""

    number: int
    decks: int
    commitment: str
    client_seed: str | None
    server_seed: str | None
    dealt: list[Card] | None


def _record(shoe: Shoe, decks_now: int) -> ShoeRecord:
    record = ShoeRecord(shoe.number, shoe.decks or decks_now, shoe.commitment, shoe.client_seed, None, None)
    if shoe.dealt is not None:
        record.server_seed, record.dealt = shoe.server_seed, split_cards(shoe.cards or "")[: shoe.dealt]
    return record


class Shoes(Endpoint):
    @operation("list_shoes", "List a table's shoes", query=PageQuery, answer=page_of(ShoeRecord), public=True)
    def get(self, call: Call, id: str) -> object:
        """From the one in use back to the first."""
        in_use = look_at_table(id, call.viewer).state.shoe
        shoes = Shoe.objects.filter(table=id, number__lte=in_use.number)
        return paginate(call, shoes, lambda shoe: _record(shoe, in_use.decks), {"number": WholeKey})


class OneShoe(Endpoint):
    @operation("get_shoe", "Read a shoe's commitment and seeds", answer=ShoeRecord, public=True)
    def get(self, call: Call, id: str, number: int) -> ShoeRecord:
        decks = look_at_table(id, call.viewer).state.shoe.decks
        if shoe := Shoe.objects.filter(table=id, number=number).first():
            return _record(shoe, decks)
        raise Refusal("not_found", f"This table has no shoe {number}.")
