"""Pays for bets from an app's own currency, and credits what comes back, so that no crash loses or doubles a coin.

Each stake is noted in a journal before it is debited, and is given back only once the service has said that it will
never play it. Whatever a crash leaves in doubt is settled by asking the service to cancel it.
"""

import asyncio
import logging
import math
import sqlite3
import threading
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, Generic, TypeVar, cast

from blackjack_api.client.api import App
from blackjack_api.client.async_api import AsyncApp
from blackjack_api.client.calls.app import MAX_WAIT_SECONDS, ExternalId, checked_id
from blackjack_api.client.connection import checked_key
from blackjack_api.client.errors import RETRY_STATUSES, AlreadyPaid, ApiError, NotEnoughCoins, Unreachable
from blackjack_api.client.journal import Journal, Stake
from blackjack_api.client.results import Amount, AppEvent, plain_text
from blackjack_api.client.sync_adapter import Awaited, Blocking, call, result_of, series
from blackjack_api.values.app_events import Payout, Restored, TurnStarted
from blackjack_api.values.errors import InvalidValue
from blackjack_api.values.events import MoveOption
from blackjack_api.values.ids import ME, SOLO_PREFIX
from blackjack_api.values.money import cents_of, format_money, parse_money
from blackjack_api.values.views import TableView

AppT = TypeVar("AppT", App, AsyncApp)
_IN_DOUBT = "state IN ('noted', 'debited')"
_RETRY_SECONDS = 2
logger = logging.getLogger(__name__)


def _table_name(table_id: str) -> str:
    """Return one name for a table. Events call a user's own table by its real id."""
    name = table_id.strip().lower()
    return ME if name.startswith(SOLO_PREFIX) else name


class _WalletCalls(Generic[AppT]):
    def __init__(
        self,
        app: AppT,
        db: sqlite3.Connection,
        debit: Callable[[str, Any, str], bool | Awaitable[bool]],
        credit: Callable[[str, Any, str], object],
    ) -> None:
        """Keep a journal in `db`. `debit` and `credit` are called with a user, an amount and a key.

        The amount is an int if the app has `whole_amounts`, and else a Decimal. `debit` returns whether the user
        could pay. What they write through `db` commits with the journal, so they can ignore the key. If the coins are
        anywhere else, they must act once for each key, and a repeated debit must return True again.
        """
        self._app: Any = app
        self._debit, self._credit = debit, credit
        self._journal = Journal(db, self._locked)
        self._is_whole: bool | None = None
        self._under_way: dict[tuple[str, str], object] = {}  # the calls that are running, by user and given key
        self._turns: dict[tuple[str, str], tuple[int, list[MoveOption]]] = {}  # by user and table

    def _locked(self) -> AbstractAsyncContextManager[Any]:
        raise NotImplementedError

    async def _read_settings(self, patience: float) -> None:
        if self._is_whole is None:
            settings = (await self._app._send("GET", "/app", None, {}, patience=patience)).json()
            if settings["currency"] != "own":
                raise ValueError('A wallet needs an app with its own currency: change_settings(currency="own").')
            self._is_whole = settings["whole_amounts"]

    def _coins(self, cents: int) -> int | Decimal:
        return cents // 100 if self._is_whole else Decimal(format_money(cents))

    def _cents(self, amount: Amount) -> int:
        cents = parse_money(plain_text(amount))
        if self._is_whole and cents % 100:
            raise InvalidValue("amount_not_whole")
        return cents

    @call
    async def bet(
        self,
        user: ExternalId,
        amount: Amount,
        table: str = ME,
        *,
        boxes: int = 1,
        side: Mapping[str, Amount] | None = None,
        client_seed: str | None = None,
        key: str | None = None,
    ) -> TableView:
        """Debit a user and place their bet. A refusal raises, and costs them nothing."""
        await self._read_settings(self._app.patience)
        if not isinstance(boxes, int) or not 0 < boxes < 100:
            raise ValueError("boxes is a number of hands, such as 1 or 2.")
        is_max = str(amount).strip().lower() == "max"  # only the service knows that cost
        cents = 0 if is_max else boxes * sum(map(self._cents, [amount, *(side or {}).values()]))
        send = partial(
            self._app.act_for(user).table(table).bet, amount, boxes=boxes, side=side, client_seed=client_seed
        )
        own_key = str(uuid.uuid4())
        stake = Stake(own_key, checked_id(user), _table_name(table), cents, own_key, checked_key(key))
        return await self._play(stake, send)

    @call
    async def move(
        self,
        user: ExternalId,
        action: str,
        table: str = ME,
        seen: TableView | TurnStarted | None = None,
        *,
        key: str | None = None,
        **fields: Any,
    ) -> TableView:
        """Make a user's move, and debit its cost if it has one. `fields` are amount and take."""
        await self._read_settings(self._app.patience)
        user, name = checked_id(user), _table_name(table)
        for earlier in await self._journal.find(f"{_IN_DOUBT} AND user = ?", user):
            await self._settle_if_abandoned(earlier)
        bets = await self._journal.find(
            "state = 'accepted' AND user = ? AND table_id = ? AND key = bet_key", user, name
        )
        # With no open bet, no payout could bring the coins back, so nothing is paid.
        cents = self._cost(user, name, action, fields) if bets else 0
        stake = Stake(str(uuid.uuid4()), user, name, cents, bets[0].key if bets else "", checked_key(key))
        return await self._play(stake, partial(self._app.act_for(user).table(table).move, action, seen, **fields))

    def _cost(self, user: str, table: str, action: str, fields: Mapping[str, Any]) -> int:
        """Return what a move costs by the latest news of the turn, or 0 if there is none."""
        if fields.get("take") is False:
            return 0
        if fields.get("amount") is not None:
            return self._cents(fields["amount"])
        _, options = self._turns.get((user, table), (0, []))
        return sum(cents_of(each.cost) for each in options if each.action == action and each.legal and not each.free)

    def _note_turn(self, user: str, table: str, turn: int, options: list[MoveOption]) -> None:
        if turn >= self._turns.get((user, table), (0, []))[0]:  # an event may be older than the last response
            self._turns[user, table] = turn, options

    async def _play(self, stake: Stake, send: Callable[..., Any]) -> TableView:
        """Send a request, unless its given key has been paid for. If the service names another cost, pay that."""
        name, repeated = (stake.user, stake.given_key), AlreadyPaid(f"The key {stake.given_key!r} has been used.")
        if self._under_way.setdefault(name, stake) is not stake:
            raise repeated
        try:
            if await self._journal.find("user = ? AND given_key = ?", *name):
                raise repeated
            view = await self._pay_and_send(stake, send)
        except ApiError as error:
            if not (error.reason == "wrong_payment" and error.final and stake.bet_key):
                raise
            key = str(uuid.uuid4())
            bet_key = key if stake.bet_key == stake.key else stake.bet_key
            stake = stake._replace(key=key, cents=cents_of(error.params["cost"]), bet_key=bet_key)
            view = await self._pay_and_send(stake, send)
        finally:
            del self._under_way[name]
        if view.turn and view.you and not view.tournament:
            self._note_turn(stake.user, stake.table_id, view.turn.id, view.you.options)
        return view

    async def _pay_and_send(self, stake: Stake, send: Callable[..., Any]) -> TableView:
        if not stake.cents:
            return cast(TableView, await result_of(send(key=stake.given_key)))
        await self._journal.note(stake)
        if not await self._take(stake):
            raise NotEnoughCoins(self._coins(stake.cents))
        try:
            view = cast(TableView, await result_of(send(key=stake.key, pay=format_money(stake.cents))))
        except ApiError as error:
            if error.final:
                await self._refund(stake)
            else:
                with suppress(ApiError, Unreachable):  # `follow` will try again
                    await self._settle(stake)
            raise
        await self._journal.advance(stake, ("debited",), "accepted")
        return view

    async def _take(self, stake: Stake) -> bool:
        debit = partial(self._debit, stake.user, self._coins(stake.cents), f"stake {stake.key}")
        return await self._journal.debit(stake, debit)

    async def _refund(self, stake: Stake) -> None:
        credit = partial(self._credit, stake.user, self._coins(stake.cents), f"refund {stake.key}")
        await self._journal.advance(stake, ("debited", "accepted"), "refunded", credit)

    async def _was_accepted(self, stake: Stake) -> bool:
        return bool(await result_of(self._app.cancel_payment(stake.user, stake.key)))

    async def _settle(self, stake: Stake) -> None:
        if await self._was_accepted(stake):
            await self._journal.advance(stake, ("debited",), "accepted")
        else:
            await self._refund(stake)

    async def _settle_if_abandoned(self, stake: Stake) -> None:
        """Settle a stake in doubt, unless its call is still running."""
        # Only repeating a debit tells whether it was made. The refund then undoes it.
        is_abandoned = (stake.user, stake.given_key) not in self._under_way
        if is_abandoned and (stake.state == "debited" or await self._take(stake)):
            await self._settle(stake)

    async def _pay_out(self, payout: Payout) -> None:
        stakes = await self._journal.find("bet_key = ? AND state != 'refunded'", payout.key)
        bet = stakes[-1] if stakes else None
        if bet is None or bet.key != payout.key or payout.external_id not in (None, bet.user):
            logger.warning("The payout for the key %r is not credited: this wallet holds no such bet.", payout.key)
            return
        covers_all = sum(each.cents for each in stakes) == cents_of(payout.paid)
        for stake in stakes[:-1]:
            if covers_all:
                await self._journal.advance(stake, ("debited",), "accepted")
            elif stake.state == "accepted" and bet.state != "paid_out" and not await self._was_accepted(stake):
                await self._refund(stake)  # a double or a split that a restore has lost
        cents = cents_of(payout.amount)
        credit = partial(self._credit, bet.user, self._coins(cents), f"payout {bet.key}") if cents else None
        await self._journal.advance(bet, ("debited", "accepted"), "paid_out", credit)
        self._turns.pop((bet.user, bet.table_id), None)
        payout.external_id = bet.user  # the service has forgotten a deleted user's

    async def _refund_lost_stakes(self) -> None:
        """After a restore, give back each stake without a payout that the service no longer knows.

        It is asked about each, since times would not tell a lost stake from one made after the restore.
        """
        for stake in await self._journal.find("state = 'debited'"):
            await self._settle_if_abandoned(stake)
        for bet in await self._journal.find("state = 'accepted' AND key = bet_key"):
            is_lost = not await self._was_accepted(bet)
            # The bet itself comes last, so that after a crash the others are found again.
            for stake in await self._journal.find("bet_key = ? AND state = 'accepted'", bet.key):
                if is_lost or not await self._was_accepted(stake):
                    await self._refund(stake)
        self._turns.clear()

    async def _apply(self, event: AppEvent) -> None:
        match event.data:
            case Payout() as payout:
                await self._pay_out(payout)
            case Restored():
                await self._refund_lost_stakes()
            case TurnStarted(external_id=str(user)) as turn if not turn.tournament:  # whose chips are not coins
                self._note_turn(user, _table_name(turn.table), turn.turn, turn.options)

    @call
    async def catch_up(self) -> None:
        """Settle what is in doubt, and credit all payouts so far. It is for a program that does not run `follow`."""
        await self._read_settings(self._app.patience)
        for stake in await self._journal.find(_IN_DOUBT):
            await self._settle_if_abandoned(stake)
        while (page := await result_of(self._app.events(await self._journal.cursor()))).results:
            for event in page.results:
                await self._apply(event)
            await self._journal.store_cursor(page.last)

    @series
    async def follow(self) -> AsyncGenerator[AppEvent, None]:
        """Yield the app's events for ever, each after its coins have been credited. It waits out any outage.

        It resumes where it stopped. After a crash the last event may come again, but is not credited again.
        """
        await self._read_settings(math.inf)
        while True:
            for stake in (doubts := await self._journal.find(_IN_DOUBT)):
                try:
                    await self._settle_if_abandoned(stake)
                except Exception as error:  # one stake must not hold up everyone's payouts
                    logger.warning("The stake %s is still in doubt: %r", stake.key, error)
                    if isinstance(error, Unreachable):
                        break
            wait = _RETRY_SECONDS if doubts else MAX_WAIT_SECONDS
            page = await self._app._read_feed(math.inf, after=await self._journal.cursor(), wait=wait)
            for event in page.results:
                try:
                    await self._apply(event)
                except (ApiError, Unreachable) as error:
                    if isinstance(error, ApiError) and error.status not in RETRY_STATUSES:
                        raise
                    break  # the next page starts with this event again
                yield event
                await self._journal.store_cursor(event.id)


class Wallet(_WalletCalls[App], Blocking):
    """The wallet of an `App`. To use it from several threads, open `db` with `check_same_thread=False`."""

    _lock = threading.RLock()  # one for all wallets, which may share a connection

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[None]:
        with self._lock:
            yield


class AsyncWallet(_WalletCalls[AsyncApp], Awaited):
    """The wallet of an `AsyncApp`. Its `debit` and `credit` may be async."""

    @cached_property
    def _lock(self) -> asyncio.Lock:
        return asyncio.Lock()

    def _locked(self) -> asyncio.Lock:
        return self._lock
