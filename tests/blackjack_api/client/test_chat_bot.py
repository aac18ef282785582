import os
import re
import runpy
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest

from blackjack_api.client import App
from tests.support.irc import CHAT_BOT, NGIRCD, Chatter, irc_server
from tests.support.programs import require
from tests.support.scripted import deal_next
from tests.support.servers import ROOT, eventually

pytestmark = pytest.mark.sqlite  # the cards are stacked in the server's file


@pytest.fixture
def chat(server, tmp_path):
    """Yields the bot's app, and a function that brings someone into the chat."""
    require(NGIRCD)
    key, people = server.add_app()[0].token, []
    with irc_server() as port, App(server.url, key) as app:

        def arrive(nick):
            people.append(Chatter(port, nick, "#casino,#lounge"))
            return people[-1]

        watcher = arrive("watcher")
        command = [sys.executable, CHAT_BOT, server.url, f"127.0.0.1:{port}", "#Casino", "#lounge"]
        with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"APP_KEY": key, "PYTHONPATH": str(ROOT)}) as bot:
            try:
                eventually(lambda: any(re.match(r":dealer!.* JOIN :#lounge", line) for line in watcher.read()))
                yield app, arrive
            finally:
                bot.kill()
                for each in people:
                    each.socket.close()


def ask(person, place, *texts):
    person.send(*(f"PRIVMSG {place} :{text}" for text in texts))
    return told(person, place)


def told(person, place):
    nick = person.nick.lower()
    line = person.wait_for(f" :{nick}: ")
    assert line.split()[2].lower() == (nick if place == "dealer" else place)
    return line.partition(f" :{nick}: ")[2]


def coins(person):
    return int(ask(person, "dealer", "!coins").split()[2])


@pytest.mark.slow
def test_people_play_alone_and_in_a_channel(chat, server, tmp_path):
    app, arrive = chat

    def alone(nick, cards):
        deal_next(server, app.act_for(nick.lower()).own_table().view().id, cards)
        return arrive(nick)

    ann = alone("Ann", "8S 9C 8H 9D 3S KS KH")
    assert "500.00" in ask(ann, "dealer", "!bj 600")
    assert "500.00" in ask(ann, "dealer", "!bj all")
    assert "more than you have" in ask(ann, "dealer", "!bj 2000")
    assert "whole" in ask(ann, "dealer", "!bj 1.5")
    assert "\x01" not in ask(ann, "dealer", "!bj \x01ACTION\x01")
    assert coins(ann) == 1000
    assert ask(ann, "dealer", "!BJ 100") == "8S 8H (16) against 9C. !hit !stand !double !split"
    assert ask(ann, "dealer", "!split").startswith("8S 3S (11) against 9C.")
    assert ask(ann, "dealer", "!double").startswith("8H K")
    assert coins(ann) == 700
    assert ask(ann, "dealer", "!stand").endswith("against 9C 9D. Net 200.00.")
    assert coins(ann) == 1200

    bob = alone("bob", "AS 9C KH 9D")  # the first hand ends at once, so the service would deal a second
    assert ask(bob, "dealer", "!bj max", "!bj max").endswith("Net 750.00.")
    assert (coins(bob), app.act_for("bob").own_table().view().round) == (1750, 1)

    cat = alone("cat", "5S AC 6H 8D 9S")  # insurance is declined
    assert ask(cat, "dealer", "!bj half").startswith("5S 6H (11) against AC.")
    assert ask(cat, "dealer", "!hit").startswith("5S 6H 9S (20)")

    dan, eve = arrive("dan"), arrive("eve")
    with closing(sqlite3.connect(tmp_path / "coins.sqlite3")) as db, db:
        db.execute("INSERT INTO coins VALUES ('eve', 30)")
    assert sorted(each.external_id for each in app.tables()) == ["#casino", "#lounge"]
    table = app.put_table("#casino", "Casino", rules={"drop_in": True, "seats": 2, "turn_seconds": 600})
    deal_next(server, table.id, "KS 5S 9C QS 6S 9D")
    assert ask(dan, "#casino", "!bj 10") == "You are in. The deal comes soon."
    eve.send("PRIVMSG #casino :!bj all")
    assert told(dan, "#casino").startswith("KS QS (20)")
    dan.send("PRIVMSG #casino :!stand")
    assert told(eve, "#casino").startswith("5S 6S (11)")
    assert ask(eve, "#casino", "!double") == "That costs 30, which is more than you have."
    assert ask(eve, "#casino", "!stand") == "5S 6S (lose) against 9C 9D. Net -30.00."
    assert told(dan, "#casino").endswith("Net 10.00.")
    assert (coins(dan), coins(eve)) == (1010, 0)


@pytest.mark.slow
def test_a_tournament_is_announced_and_its_hands_are_not(chat, server):
    app, arrive = chat
    ann = arrive("ann")
    game = app.open_table("Insured", rules={"insurance": True})
    cup = app.open_tournament("Cup", like=game.id, hands=1, turn_seconds=600)
    entries = {nick: app.act_for(nick).tournament(cup.id) for nick in ("ann", "bob")}
    for entry in entries.values():
        entry.enter()
    cup.start()
    tables = {nick: next(entry.tables()) for nick, entry in entries.items()}
    order = sorted(tables, key=lambda nick: not tables[nick].view().you.actions)
    deal_next(server, tables["ann"].id, "KS KH AC QS 7H 7D")
    for nick in order:
        tables[nick].bet(10)
    for nick in order:
        tables[nick].move("insurance", take=False)
    for nick in order:
        tables[nick].move("stand")
    eventually(lambda: sum("won by" in line for line in ann.read()) == 2)
    assert [line.partition(" PRIVMSG ")[2].lower() for line in ann.heard if " PRIVMSG " in line] == [
        f"{channel} :tournament {cup.id}: {news}"
        for news in ("it has started. players: 2.", f"it is won by {order[0]}.")
        for channel in ("#casino", "#lounge")
    ]


def test_no_text_can_start_a_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("APP_KEY", "unused")
    monkeypatch.setattr(sys, "argv", ["chat_bot.py", "http://127.0.0.1:1"])
    example, written = runpy.run_path(str(CHAT_BOT)), []
    example["db"].close()
    example["say"](SimpleNamespace(write=written.append), "#casino", "ann", "a\r\nQUIT\nb\rc\0\x01" + "é" * 600)
    assert re.fullmatch(rb"PRIVMSG #casino :ann: a  QUIT b c  [^\r\n]{1,450}\r\n", written[0])
