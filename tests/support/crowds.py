"""Making much data quickly, by copying real rows. It does not add up, so no audit may follow."""

from django.db import connection
from django.db.models import F

from accounts.models import Account, App, GroupMember, Player
from tables.models import Bet, Hand, PeriodStatistics, PlayerTally, Seat, Table
from tests.support.servers import ON_POSTGRES
from tests.support.stored import stack_cards


def play_a_hand(player, table):
    """Win one hand at a table and leave, so that there are real rows to copy."""
    player.post(f"{table}/join", buy_in=100)
    stack_cards(table, "TH 9D TS 8C")
    player.post(f"{table}/bet", amount=10)
    for move in ("stand", "leave"):
        player.post(f"{table}/{move}")


def multiply(rows, numbers, **changed):
    """Copy a queryset's rows once for each number of a range. The SQL for a changed column may use `n`, that number."""
    meta = rows.model._meta
    kept = [field.column for field in meta.concrete_fields if not (field.generated or field is meta.auto_field)]
    values = {column: f'"{column}"' for column in kept} | changed
    columns = ", ".join(map(connection.ops.quote_name, values))
    source, parameters = rows.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE numbers(n) AS (SELECT {numbers[0]} UNION ALL SELECT n + 1 FROM numbers"
            f" WHERE n < {numbers[-1]}) INSERT INTO {meta.db_table} ({columns})"
            f" SELECT {', '.join(values.values())} FROM numbers, ({source}) AS originals",
            parameters,
        )


def _minutes_before(column):
    return f"{column} - n * interval '1 minute'" if ON_POSTGRES else f"datetime({column}, -n || ' minutes')"


def add_hands(table_id, numbers):
    """Repeat a table's first round, at earlier times."""
    for model, time in ((Hand, "dealt_at"), (Bet, "at")):
        multiply(model.objects.filter(table=table_id, round=1), numbers, round="-n", **{time: _minutes_before(time)})


def add_copies(copy_id, numbers, **of_seats):
    """Repeat an overflow copy and its seats, as older copies. Their ids end in `-1` and so on."""
    new_id = f"'{copy_id}-' || n"
    state = f"replace(CAST(state AS text), '{copy_id}', {new_id})" + ("::jsonb" if ON_POSTGRES else "")
    multiply(
        Table.objects.filter(pk=copy_id), numbers, id=new_id, state=state, created_at=_minutes_before("created_at")
    )
    multiply(Seat.objects.filter(table=copy_id), numbers, table_id=new_id, **of_seats)


def add_users(external_id, numbers):
    """Repeat an app's user, with their bankroll and sums, in new groups of twenty."""
    user = Player.objects.get(external_id=external_id)
    multiply(Player.objects.filter(pk=user.pk), numbers, username="'user-' || n", external_id="'user-' || n")
    new_id = f"{Player.objects.latest('pk').pk - numbers[-1]} + n"
    multiply(Account.objects.filter(player=user), numbers, player_id=new_id, key=f"'bankroll:' || ({new_id})")
    multiply(GroupMember.objects.filter(player=user), numbers, player_id=new_id, name="'room-' || (n / 20)")
    for model in (PlayerTally, PeriodStatistics):
        multiply(model.objects.filter(player=user), numbers, player_id=new_id)
    App.objects.filter(pk=user.app_id).update(player_count=F("player_count") + len(numbers))
