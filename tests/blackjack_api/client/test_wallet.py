import asyncio
import itertools
import secrets
import sqlite3
from collections import defaultdict
from contextlib import closing
from decimal import Decimal
from urllib.parse import urlsplit

import httpx
import pytest

from blackjack_api.client import (
    AlreadyPaid,
    ApiError,
    App,
    AsyncApp,
    AsyncWallet,
    NotEnoughCoins,
    Payout,
    Unreachable,
    Wallet,
)
from tests.support.scripted import deal_next

pytestmark = pytest.mark.sqlite  # the cards are stacked in the server's file
ELEVEN, NATURAL = "5S 9C 6H 9D KS", "AS 9C KH 9D"  # a double on the first wins


class Crash(BaseException):
    pass


class Bank:
    """Coins outside the journal's database, which change once for each key."""

    def __init__(self):
        self.coins, self.keys, self.step = defaultdict(lambda: 100), set(), lambda: None

    def debit(self, user, amount, key):
        if key not in self.keys and self.coins[user] < amount:
            return False
        self.credit(user, -amount, key)
        return True

    def credit(self, user, amount, key):
        self.step()
        if key not in self.keys:
            self.keys.add(key)
            self.coins[user] += amount
        self.step()


@pytest.fixture(scope="module")
def key(server):
    key = server.add_app()[0].token
    with App(server.url, key) as app:
        app.change_settings(currency="own")
    return key


@pytest.fixture
def app(server, key):
    with App(server.url, key, patience=0) as app:
        yield app


@pytest.fixture
def db():
    with closing(sqlite3.connect(":memory:")) as db:
        yield db


@pytest.fixture
def bank():
    return Bank()


@pytest.fixture
def wallet(app, db, bank):
    return Wallet(app, db, bank.debit, bank.credit)


def new_user(server, app, cards):
    deal_next(server, app.act_for(user := secrets.token_hex(4)).own_table().view().id, cards)
    return user


def hooks(app):
    return app._transport.http.event_hooks


def test_a_bet_and_a_double_are_one_request_each_and_paid_out_once(server, app, wallet, bank, db):
    user, sent = new_user(server, app, ELEVEN), []
    wallet.catch_up()
    hooks(app)["request"] = [lambda request: sent.append(request.url.path.rpartition("/")[2])]
    wallet.bet(user, Decimal("10.500"), key="m1")
    with pytest.raises(AlreadyPaid):
        wallet.bet(user, Decimal("10.500"), key="m1")
    wallet.move(user, "double")
    assert (sent, bank.coins[user]) == (["bet", "double"], 79)
    wallet.catch_up()
    bank.keys.clear()
    db.execute("DELETE FROM blackjack_cursor").connection.commit()
    wallet.catch_up()
    assert bank.coins[user] == 121


def test_an_unknown_cost_comes_from_the_service(server, app, wallet, bank, db):
    user = new_user(server, app, ELEVEN)
    bank.coins[user] = 1000
    wallet.bet(user, "max")
    Wallet(app, db, bank.debit, bank.credit).move(user, "double")
    assert bank.coins[user] == 0
    wallet.catch_up()
    assert bank.coins[user] == 2000


@pytest.mark.parametrize(
    ("amount", "table", "error"),
    [
        (101, "@me", NotEnoughCoins),
        ("0.50", "@me", ApiError),
        (10, "nowhere", ApiError),
        (10, "no such/table", ApiError),
        (-5, "@me", ValueError),
        ("ten", "@me", ValueError),
        (Decimal("1.005"), "@me", ValueError),
    ],
)
def test_a_refused_bet_costs_nothing(wallet, bank, amount, table, error):
    with pytest.raises(error):
        wallet.bet("refused", amount, table)
    assert bank.coins["refused"] == 100


def test_a_key_of_a_free_move_cannot_swallow_a_bet(server, app, wallet, bank):
    user = new_user(server, app, "KS 9C QH 9D " + NATURAL)
    wallet.bet(user, 10)
    wallet.move(user, "stand", key="m1")
    wallet.bet(user, 10, key="m1")
    wallet.catch_up()
    assert bank.coins[user] == 125


def test_a_lost_response_is_not_refunded_and_a_lost_request_is(server, app, wallet, bank):
    def lose(_):
        raise httpx.ReadError("lost")

    wallet.catch_up()
    for lost, coins in (("response", 115), ("request", 100)):
        user = new_user(server, app, NATURAL)
        hooks(app)[lost] = [lose]
        with pytest.raises(Unreachable):
            wallet.bet(user, 10)
        assert bank.coins[user] == 90
        hooks(app)[lost] = []
        wallet.catch_up()
        assert bank.coins[user] == coins


def test_a_deleted_users_payout_is_credited(server, app, wallet, bank):
    wallet.catch_up()
    wallet.bet(user := new_user(server, app, NATURAL), 10)
    app.delete_player(user)
    payout = next(event.data for event in wallet.follow() if isinstance(event.data, Payout))
    assert (payout.external_id, bank.coins[user]) == (user, 115)


def test_a_crash_at_any_step_loses_and_doubles_nothing(server, app, db, bank):
    outcomes = set()
    for crash_at in itertools.count():
        user, steps = new_user(server, app, ELEVEN), itertools.count()
        (wallet := Wallet(app, db, bank.debit, bank.credit)).catch_up()

        def step(*_, steps=steps, crash_at=crash_at):
            if next(steps) == crash_at:
                raise Crash

        bank.step, hooks(app)["request"], hooks(app)["response"] = step, [step], [step]
        try:
            with pytest.raises(ApiError):
                wallet.bet(user, "0.50")
            wallet.bet(user, 10)
            wallet.move(user, "double")
            wallet.catch_up()
            break
        except Crash:
            wallet = Wallet(app, db, bank.debit, bank.credit)
        if app.act_for(user).own_table().view().turn:
            wallet.move(user, "stand")
        wallet.catch_up()
        assert bank.coins[user] == 100 + Decimal(app.act_for(user).stats()["net"]), crash_at
        outcomes.add(bank.coins[user])
    assert outcomes == {100, 90, 120}


@pytest.mark.parametrize(("mistake", "error"), [("commit", sqlite3.DatabaseError), ("return", TypeError)])
def test_a_mistaken_debit_takes_nothing(app, db, bank, mistake, error):
    def debit(user, amount, key):
        db.execute("UPDATE coins SET balance = 0")
        if mistake == "commit":
            db.commit()

    db.execute("CREATE TABLE coins AS SELECT 100 AS balance")
    with pytest.raises(error, match=mistake):
        Wallet(app, db, debit, bank.credit).bet("careless", 10)
    assert db.execute("SELECT * FROM coins").fetchall() == [(100,)]


def test_an_app_with_chips_has_no_wallet(server, app_key, db, bank):
    with App(server.url, app_key) as app, pytest.raises(ValueError, match="own currency"):
        Wallet(app, db, bank.debit, bank.credit).bet("ann", 10)


def test_async_calls_at_once_deal_one_hand(server, app, key, db, bank):
    user = new_user(server, app, ELEVEN)

    async def debit(*arguments):
        await asyncio.sleep(0)
        return bank.debit(*arguments)

    async def play():
        async with AsyncApp(server.url, key) as twin:
            wallet = AsyncWallet(twin, db, debit, bank.credit)
            return await asyncio.gather(*(wallet.bet(user, 10, key=each) for each in "aab"), return_exceptions=True)

    assert sorted(type(each).__name__ for each in asyncio.run(play())) == ["AlreadyPaid", "ApiError", "TableView"]
    assert bank.coins[user] == 90


@pytest.mark.slow
def test_a_restore_gives_back_exactly_the_stakes_that_it_lost(site, db, bank):
    server, backup = site.serve(), str(site.folder / "backup.zip")
    with App(server.url, server.add_app()[0].token) as app:
        app.change_settings(currency="own")
        wallet = Wallet(app, db, bank.debit, bank.credit)
        paid, doubled, kept, lost, won, later = (new_user(server, app, ELEVEN) for _ in range(6))
        for user in (paid, doubled, kept):
            wallet.bet(user, 10)
        assert site.run("backup", backup).returncode == 0
        for user in (lost, won):
            wallet.bet(user, 10)
        for user in (paid, won):
            wallet.move(user, "double")
        wallet.catch_up()
        wallet.move(doubled, "double")  # its payout is lost unread
        server.kill()
        assert site.run("restore", backup, "--force").returncode == 0
        site.serve("--port", str(urlsplit(server.url).port))
        wallet.bet(later, 10)
        wallet.catch_up()
        # A restore voids the rounds that were running, so `paid` has a second payout, which does not count.
        assert [bank.coins[each] for each in (paid, doubled, kept, lost, won, later)] == [120, 100, 100, 100, 120, 90]
