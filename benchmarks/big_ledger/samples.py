"""For big_ledger: plays and grades real rounds of four seats, of which the year of play is then made."""

import logging
import random

import django

ROUNDS = 101  # a prime, so that every table and player meets them all


def play_round(players):
    """Only hits and stands, so that each seat has one line of history. Some of them are mistakes."""
    for player in players:
        player.post("/tables/classic/bet", amount=10)
    while movers := [(each, actions) for each in players if (actions := moves_of(each))]:
        player, actions = movers[0]
        if "insurance" in actions:
            player.post("/tables/classic/insurance", take=False)
        else:
            player.post(f"/tables/classic/{random.choice(['hit', 'stand', 'stand'])}")


def moves_of(player):
    return {"stand", "insurance"} & set(player.get("/tables/classic")["you"]["actions"])


def main():
    django.setup()
    logging.disable(logging.INFO)
    from django.db import connection

    from tables.stats.services.grader import grade_rounds
    from tests.support.callers import Caller, InProcess

    transport = InProcess()
    transport._client.defaults["HTTP_HOST"] = "localhost"
    players = [Caller(transport).register(f"player{number}") for number in range(2, 6)]
    for player in players:
        player.post("/tables/classic/join", buy_in=1000)
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE sample_habit AS SELECT 0 AS round, * FROM tables_habit")
        for number in range(1, ROUNDS + 1):
            play_round(players)
            grade_rounds()
            cursor.execute(f"INSERT INTO sample_habit SELECT {number}, * FROM tables_habit")
            cursor.execute("DELETE FROM tables_habit")
    for player in players:
        player.post("/tables/classic/leave")


if __name__ == "__main__":
    main()
