"""Opening and playing tournaments through the API, in this process."""

from datetime import UTC, datetime, timedelta

from tables.models import Table, Tournament
from tables.play.services.changes import change_table
from tables.tournaments.services.progress import run_tournaments

WIN, LOSE = ("KS", "QS"), ("KH", "7H")  # against the dealer's 18


def soon(**span):
    return (datetime.now(UTC) + timedelta(**span or {"hours": 1})).isoformat()


def open_tournament(host, *entrants, **terms):
    """Open one with slow clocks, enter these players, and return its path."""
    made = host.post("/tournaments", **{"name": "Cup", "turn_seconds": 600} | terms)
    for entrant in entrants:
        entrant.post(f"/tournaments/{made['id']}/enter", invite=made.get("invite"))
    return f"/tournaments/{made['id']}"


def row_of(path):
    return Tournament.objects.filter(pk=path.rpartition("/")[2])


def table_of(path, player):
    return f"/tables/{player.get(path)['you']['table']}"


def run_job():
    """Do all that the scheduler would."""
    while run_tournaments():
        pass


def play_hand(table, bets, winners=()):
    """Play one scripted hand. `bets` has the amount of each player who is still in, and all but `winners` lose."""
    seats = {player.get(table)["you"]["seat"]: player for player in bets}
    button = next(iter(bets)).get(table)["tournament"]["button"]
    order = [seats[number] for number in sorted(seats, key=lambda number: (number < button, number))]
    first, second = zip(*(WIN if player in winners else LOSE for player in order), strict=True)
    script = "".join([*first, "9C", *second, "9D"])
    change_table(table.rpartition("/")[2], lambda game: setattr(game.state, "script", script))
    for player in order:
        player.post(f"{table}/bet", amount=bets[player])
    for player in order:
        player.post(f"{table}/stand")


def play_out(path, players, chance):
    """Make random bets and moves for whoever is awaited, until the tournament is settled."""
    while not row_of(path).get().settled:
        for player in players:
            for view in player.get("/me/turns")["results"]:
                action, table = chance.choice(view["you"]["actions"]), f"/tables/{view['id']}"
                bodies = {
                    "bet": {"amount": chance.choice([view["rules"]["min_bet"], "max"])},
                    "insurance": {"take": True},
                }
                player.post(f"{table}/{action}", **bodies.get(action, {}))
        run_job()
    assert not Table.objects.filter(tournament__in=row_of(path), status="open").exists()
