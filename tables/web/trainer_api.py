"""What the browser's trainer needs from the simulator: the counting systems, and its parser of index plays.

These routes serve only that page and change with it, so they stay out of the API's schema.
"""

from functools import cache

from drf_spectacular.utils import extend_schema
from msgspec import Struct

from blackjack_api.core.api import fields
from blackjack_api.core.api.endpoints import Endpoint, RequestContext, operation
from blackjack_api.core.api.routing import Scheduling
from blackjack_api.core.rate_limits import spend
from blackjack_api.values.errors import InvalidValue, ServiceError
from tables.engine.cards import DECK
from tables.engine.variants import VARIANTS
from tables.odds.lookup import has_odds
from tables.simulator.counts import COUNTS, is_balanced, running_count
from tables.simulator.plan import IndexPlay
from tables.simulator.reading.indices import ILLUSTRIOUS_18, parse_indices

MAX_PASTED_CHARACTERS = 20_000
MAX_LINE_LENGTH = 1000  # the parser's time can grow with the square of this


class Play(Struct):
    """An index play. `kind` and `row` are as a chart has them, and `kind` may also be insurance."""

    kind: str
    row: str
    up_card: str
    hole_card: str
    move: str
    threshold: int
    below: bool
    sentence: str


class Count(Struct):
    """`tags` are by rank. `balanced_in` names the games with whose deck this count has a true count."""

    name: str
    title: str
    tags: dict[str, float]
    balanced_in: list[str]


class Dealing(Struct):
    deck: tuple[str, ...]
    shows_hole_card: bool


class Material(Struct):
    counts: list[Count]
    games: dict[str, Dealing]
    illustrious_18: list[Play]
    max_pasted_characters: int


def _play(play: IndexPlay) -> Play:
    return Play(*play.row, play.up_card, play.hole_card, play.move, play.threshold, play.below, play.sentence)


@cache
def _material() -> Material:
    games = {
        name: Dealing(rules.deck(), not rules.hides_hole_card())
        for name, variant in VARIANTS.items()
        if has_odds(rules := variant.rules_type())
    }
    counts = [
        Count(
            name,
            title=name.upper() if len(name) <= 2 else name.title(),  # KO, but Hi-Lo
            tags={card[0]: running_count(tags, [card]) for card in DECK},
            balanced_in=[game for game, dealing in games.items() if is_balanced(tags, dealing.deck)],
        )
        for name, tags in COUNTS.items()
    ]
    return Material(counts, games, [*map(_play, parse_indices(ILLUSTRIOUS_18))], MAX_PASTED_CHARACTERS)


def _parse_pasted(value: object) -> str:
    if not isinstance(value, str):
        raise InvalidValue("not_a_string")
    if not 0 < len(value) <= MAX_PASTED_CHARACTERS:
        raise InvalidValue("wrong_length", max=MAX_PASTED_CHARACTERS)
    if max(map(len, value.splitlines())) > MAX_LINE_LENGTH:
        raise ValueError(f"Give each play a line of its own, of at most {MAX_LINE_LENGTH:,} characters.")
    return value


class PastedSerializer(fields.InputSerializer):
    text = fields.Parsed(_parse_pasted, {"type": "string"}, "The lines of an index file.", required=True)


@extend_schema(exclude=True)
class MaterialEndpoint(Endpoint):
    @operation("get_trainer_material", "Read what the trainer drills", response=Material, public=True)
    def get(self, context: RequestContext) -> object:
        return _material()


@extend_schema(exclude=True)
class PastedIndicesEndpoint(Endpoint):
    scheduling = Scheduling(pool="heavy", read_only=True)

    @operation("parse_indices", "Parse index plays", response=list[Play], body=PastedSerializer, repeatable=False)
    def post(self, context: RequestContext) -> object:
        spend("rule sets' odds", context.viewer)  # the limit on other calculations for whatever a caller makes up
        try:
            return [*map(_play, parse_indices(context.data["text"]))]
        except ValueError as error:
            raise ServiceError("invalid_value", field="text", message=str(error)) from None
