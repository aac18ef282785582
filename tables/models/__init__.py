# Every name that is imported here is exported.
# ruff: noqa: F401
# mypy: implicit-reexport
from tables.models.play import (
    MAX_NAME_LENGTH,
    TO_GRADE,
    Bet,
    DayTally,
    Event,
    Hand,
    Member,
    PlayerTally,
    Round,
    Seat,
    Shoe,
    Table,
)
from tables.models.stays import Stay, StayBackfill
from tables.models.tournaments import BEST_FIRST, RACE_UNDER_WAY, UNSETTLED, Entrant, Tournament
from tables.models.tracking import (
    ALL_TIME,
    DAY,
    QUARTER_HOUR,
    Backfill,
    DecisionStatistics,
    Grade,
    PeriodStatistics,
    Visit,
)
