"""Checks the running totals by counting them again from the hands."""

from tables.audit.check import Check, comparison
from tables.models import ALL_TIME, DAY, QUARTER_HOUR, Round
from tables.play.store.tallies import DAY_SUMS, PLAYER_SUMS
from tables.play.store.totals import SKILL_COUNTS

_ONE_IF = "CASE WHEN kind = 'hand' AND {} THEN 1 ELSE 0 END"
_COUNTS = {
    "hands": _ONE_IF.format("TRUE"),
    "won": _ONE_IF.format("net > 0"),
    "lost": _ONE_IF.format("net <= 0 AND outcome <> 'push'"),
    "pushed": _ONE_IF.format("outcome = 'push'"),
    "blackjacks": _ONE_IF.format("status = 'blackjack'"),
}
_AMOUNTS = {"wagered": "CASE WHEN kind = 'dealing' THEN 0 ELSE bet END", "net": "net", "house_net": "-net"}
# Rounds stored by an earlier release are in the period statistics only once the grader has reached them.
_COUNTED = f"""
    JOIN (SELECT table_id, number AS round FROM tables_round WHERE stage > {Round.UNCOUNTED}) AS counted
    USING (table_id, round)
"""
_WAGER = "CASE kind WHEN 'side_bet' THEN side_bet WHEN 'dealing' THEN 'hand' ELSE kind END"
_BY_PLAYER = {"player_id": "player_id"}


def _recount(topic: str, tally: str, key: dict[str, str], sums: tuple[str, ...], rounds: str = "") -> Check:
    """Build the check of one tally. `key` maps its key columns, besides the table, to their SQL for a hand."""

    def figures(side: str) -> str:
        return ", ".join(f"{name} {{{side}_{name}:{'money' if name in _AMOUNTS else ''}}}" for name in sums)

    recounted = ", ".join(f"sum({(_COUNTS | _AMOUNTS)[name]})" for name in sums)
    which, of_hand = " ".join(f"{column.removesuffix('_id')} {{{column}}}" for column in key), ", ".join(key.values())
    return comparison(
        topic,
        f"table {{table_id}} {which} has {figures('found')}; its hands make it {figures('due')}",
        key=f"table_id {' '.join(key)}",
        sums=" ".join(sums),
        found=f"SELECT table_id, {', '.join((*key, *sums))} FROM {tally}",
        due=f"""
            SELECT table_id, {of_hand}, {recounted} FROM tables_hand {rounds}
            WHERE NOT practice AND net IS NOT NULL AND outcome <> 'void' GROUP BY table_id, {of_hand}
        """,
    )


CHECKS = (
    _recount("player tallies", "tables_playertally", _BY_PLAYER, PLAYER_SUMS),
    # Django's connections are in UTC, so that is the day which date() gives.
    _recount("day tallies", "tables_daytally", {"day": "date(dealt_at)", "wager": _WAGER}, DAY_SUMS),
    Check(
        "day tallies",
        "table {table_id} day {day} wager {wager} takes its rules from round {round}, which was never dealt",
        """
        SELECT table_id, day, wager, round FROM tables_daytally AS tally
        WHERE NOT EXISTS (SELECT 1 FROM tables_round WHERE table_id = tally.table_id AND number = tally.round)
        """,
    ),
    *(
        _recount(f"sums by {name}", f"tables_sums WHERE span = {span}", _BY_PLAYER, PLAYER_SUMS, _COUNTED)
        for name, span in (("day", DAY), ("quarter hour", QUARTER_HOUR))
    ),
    *(
        comparison(
            "grades",
            "table {table_id} player {player_id} has sums of {found_decisions} decisions, its grades {due_decisions}",
            key="table_id player_id",
            sums=" ".join(SKILL_COUNTS),
            found=f"SELECT table_id, player_id, {', '.join(SKILL_COUNTS)} FROM tables_sums WHERE span = {span}",
            due=f"SELECT table_id, player_id, {', '.join(SKILL_COUNTS)} FROM tables_grade",
        )
        for span in (ALL_TIME, DAY, QUARTER_HOUR)
    ),
    Check(
        "visits",
        "table {table_id} player {player_id} has a visit with a net of {net:money}, and left it {change:money} richer",
        """
        SELECT table_id, player_id, net, cashed_out - bought_in AS change FROM tables_visit
        WHERE ended_at IS NOT NULL AND net <> cashed_out - bought_in
        """,
    ),
)
