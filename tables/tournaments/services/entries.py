"""Entering a tournament and withdrawing from it, and starting it with those who have entered."""

from collections import Counter
from contextlib import suppress

from django.db.models import Sum

from accounts.ledger.services import seasons
from accounts.ledger.services.bankrolls import may_adjust
from accounts.ledger.services.rollouts import lock_tenant
from accounts.models import Player
from blackjack_api.core.db.sql import read_clock
from blackjack_api.core.db.transactions import lock_player, write_transaction
from blackjack_api.core.service_settings import is_under_maintenance
from blackjack_api.values.errors import ServiceError
from blackjack_api.values.money import format_money
from tables.engine.prizes import share_out
from tables.engine.seating import require_bankroll
from tables.models import Entrant, Tournament
from tables.play.services.allowance import Allowance, daily_cap, results_between_players
from tables.play.store.race_ends import race_end
from tables.tournaments.services import stages
from tables.tournaments.services.ending import cancel_locked, settle
from tables.tournaments.services.pool import Pool
from tables.tournaments.services.records import lock_tournament, unit_of
from tables.tournaments.services.terms import MAX_ENTRANTS


def takes_entries(tournament: Tournament) -> bool:
    return not tournament.ended_at and (tournament.status == "open" or tournament.format == "race")


def capacity(tournament: Tournament) -> int:
    return tournament.players if tournament.players and tournament.format == "knockout" else MAX_ENTRANTS


def would_pay_self(tournament: Tournament, player: Player) -> bool:
    """Return whether the player added money that they could win. Staff may not credit themselves."""
    return bool(tournament.added) and tournament.host_id == player.pk and not may_adjust(player, player)


def _require_not_started(tournament: Tournament) -> None:
    if tournament.status != "open":
        raise ServiceError("tournament_over" if tournament.ended_at else "tournament_started")


def _top_gain(tournament: Tournament) -> int:
    """Return the most that an entrant could gain. Others may yet withdraw, and their places then go to the winner."""
    fee, percentages, unit = tournament.entry_fee, tournament.prizes, unit_of(tournament)

    def top_prize(entrants: int) -> int:
        places = range(1, min(entrants, len(percentages)) + 1)
        return max(share_out(entrants * fee + tournament.added, percentages, places, unit))

    # Once every place is filled, more entrants only raise the prizes.
    sizes = {*range(1, min(tournament.entrants, len(percentages))), tournament.entrants} - {0}
    return max([0, *(top_prize(size) - fee for size in sizes)])


def _count_entrants(tournament: Tournament, more: int) -> None:
    tournament.entrants += more
    tournament.top_gain = _top_gain(tournament) if tournament.by_player else 0
    tournament.save(update_fields=["entrants", "top_gain"])


def _require_prizes_under_cap(tournament: Tournament) -> None:
    """Raise if any entrant could now pass the daily cap. Otherwise throwaway accounts could hand over their fees."""
    players, could_win = tournament.entries.values("player"), Counter[int]()
    # Unsettled entries are read first: one that is paid in between then counts twice instead of being missed.
    unsettled = Entrant.objects.filter(player__in=players, settled=False, tournament__by_player=True)
    unsettled = unsettled.exclude(tournament__status="cancelled")
    could_win.update(dict(unsettled.values_list("player").annotate(gain=Sum("tournament__top_gain"))))
    today = results_between_players(read_clock()).filter(player__in=players)
    could_win.update(dict(today.values_list("player").annotate(won=Sum("net"))))
    if max(could_win.values()) > (cap := daily_cap(tournament.app_id)):
        raise ServiceError("prize_above_cap", max=format_money(cap))


def _pay_fee(tournament: Tournament, player: Player) -> None:
    pool, fee = Pool(tournament, [player.pk]), tournament.entry_fee
    pool.game.bankroll(player.pk)  # the lock under which a season sets it, and under which limits are checked
    seasons.require_in_season(player.app_id, [player.pk])
    if player.has_limits:
        Allowance.locked(pool.game, player.pk).require_bet(fee)
    require_bankroll(pool.game, player.pk, fee)
    pool.take_fee(player.pk)


def enter(found: Tournament, player: Player) -> Tournament:
    """Enter a player, who may be the one that it waited for. Call it in a transaction."""
    if is_capped := found.by_player and found.entry_fee > 0:
        lock_tenant(found.app_id)  # the cap spans tournaments, so entries to any of them take turns
    tournament = lock_tournament(found.pk)
    if player.app_id != tournament.app_id:
        raise ServiceError("other_app")
    if tournament.entries.filter(player=player).exists():
        raise ServiceError("already_entered")
    if would_pay_self(tournament, player):
        raise ServiceError("own_bankroll")
    if not takes_entries(tournament):
        _require_not_started(tournament)
    if tournament.ends_at and race_end(tournament.pk, read_clock())[1]:
        raise ServiceError("tournament_over")
    if tournament.entrants >= capacity(tournament):
        raise ServiceError("tournament_full", max=capacity(tournament))
    if tournament.entry_fee:
        _pay_fee(tournament, player)
    entrant = tournament.entries.create(player=player, chips=tournament.chips, stage=tournament.stage)
    _count_entrants(tournament, 1)
    if is_capped:
        _require_prizes_under_cap(tournament)
    if tournament.status == "running":
        entrant.table_number = entrant.pk
        entrant.save(update_fields=["table_number"])
        stages.seat(tournament, [entrant])
    elif tournament.entrants == tournament.players and not is_under_maintenance():
        start_locked(tournament)
    lock_player(player.pk)  # last, since seating locks all its players in the order of their ids
    return tournament


def _withdraw(tournament: Tournament, player_id: int) -> None:
    if not tournament.entries.filter(player=player_id).delete()[0]:
        raise ServiceError("not_entered")
    if tournament.entry_fee:
        Pool(tournament, [player_id]).withdraw(player_id)
    _count_entrants(tournament, -1)


def withdraw(tournament_id: str, player_id: int) -> Tournament:
    with write_transaction():
        _require_not_started(tournament := lock_tournament(tournament_id))
        _withdraw(tournament, player_id)
    return tournament


def withdraw_everywhere(player_id: int) -> None:
    entries = Entrant.objects.filter(player=player_id, tournament__status="open")
    for tournament_id in list(entries.values_list("tournament", flat=True)):
        with suppress(ServiceError):  # it has just started or is busy, and its start looks for disabled players too
            withdraw(tournament_id, player_id)


def start_locked(tournament: Tournament) -> None:
    """Start an open tournament, or cancel a knockout that lacks players. A small one is seated at once."""
    for player_id in list(tournament.entries.filter(player__is_active=False).values_list("player", flat=True)):
        _withdraw(tournament, player_id)
    if tournament.format == "knockout" and tournament.entrants < 2:
        cancel_locked(tournament)
        settle(tournament)
    else:
        stages.begin(tournament)
        stages.seat_waiting(tournament)


def start(tournament_id: str) -> Tournament:
    with write_transaction():
        _require_not_started(tournament := lock_tournament(tournament_id))
        if is_under_maintenance():
            raise ServiceError("maintenance")
        start_locked(tournament)
    return tournament
