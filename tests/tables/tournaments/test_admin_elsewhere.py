"""Tournaments' tables and pools on the admin's other pages."""

import re
from html import unescape
from types import SimpleNamespace

import pytest

from tables.models import Bet, Hand, Round, Seat, Table
from tables.tournaments.services.pool import pool_id
from tests.support.admin_pages import FLOOR, REPORT, download, tournament_page, words
from tests.support.callers import sit_and_bet
from tests.support.forms import submit
from tests.support.operators import employ, player_page
from tests.support.stored import real_table, table_id
from tests.support.tournaments import open_tournament, play_hand, row_of, run_job, soon, table_of


def _played(staff, player, other, **terms):
    path = open_tournament(staff, player, other, entry_fee=100, players=2, **terms)
    table = table_of(path, player)
    play_hand(table, {player: 50, other: 10}, winners=[player])
    run_job()
    return SimpleNamespace(path=path, table=table_id(table), pool=pool_id(row_of(path).get().pk))


@pytest.fixture
def finished(staff, player, other):
    return _played(staff, player, other, name="Old cup", hands=1, added=50)


@pytest.fixture
def running(staff, player, other):
    """A knockout that waits for the first bet of its second hand."""
    return _played(staff, player, other, name="New cup", private=True)


def listed(browser, model, **query):
    return list(browser.get(f"/admin/tables/{model}/", query).context["cl"].result_list)


@pytest.mark.parametrize("group", ["superuser", "Floor", "Cashier", "Moderator", "Auditor"])
def test_every_page_opens_and_so_does_each_link_that_it_offers(operator, visitor, player, finished, running, group):
    browser = operator if group == "superuser" else employ(visitor.register("clerk"), group=group)
    pages = ["/admin/", "/admin/search/?find=cup", "/admin/search/?find=first", player_page(player)]
    pages += [f"{FLOOR}?kind={kind}" for kind in ("tournament", "pool")]
    for each in (finished, running):
        pages += [tournament_page(each.path), f"{FLOOR}{each.table}/live/", f"{FLOOR}{each.pool}/live/"]
        pages += [f"{FLOOR}{each.table}/change/", f"{FLOOR}{each.pool}/change/"]
    pages += [f"/admin/tables/round/{pk}/change/" for pk in Round.objects.values_list("pk", flat=True)]
    for model in ("seat", "round", "hand", "bet"):
        pages += [f"/admin/tables/{model}/", f"/admin/tables/{model}/?chips=tournament"]
    pages += ["/admin/accounts/transfer/"] * (group in ("superuser", "Cashier", "Auditor"))
    pages += [REPORT] * (group in ("superuser", "Floor", "Auditor"))

    links = {}  # one of each shape, since rows differ only in their numbers
    for url in pages:
        page = browser.get(url)
        assert page.status_code == 200, url
        found = re.findall('href="(/admin/tables/[^"]*)', page.text.partition('id="content"')[2])
        links |= {re.sub(r"/\d+/", "/", link): unescape(link) for link in found}
    statuses = {url: browser.get(url, follow=True).status_code for url in set(links.values()) - set(pages)}
    assert {url: status for url, status in statuses.items() if status != 200} == {}


def test_the_table_list_keeps_the_kinds_apart(operator, player, finished, running):
    practice = table_id(player.open_table())

    def ids(**query):
        return {table.pk for table in listed(operator, "table", **query)}

    assert (ids(), ids(kind="practice")) == (set(), {practice})
    assert ids(kind="tournament") == {finished.table, running.table}
    assert ids(kind="pool") == {finished.pool, running.pool}
    assert ids(kind="private") == set()
    assert running.table in ids(kind="in use")
    tournament = row_of(running.path).get().pk
    assert ids(tournament__id__exact=tournament) == ids(q=tournament) == {running.table, running.pool}
    assert "deleted" not in words(operator.get(FLOOR, {"kind": "pool"}))


def test_a_tournaments_table_shows_whose_bet_it_is_and_offers_only_what_the_engine_allows(operator, player, running):
    page, turn = operator.get(f"{FLOOR}{running.table}/live/"), player.get(f"/tables/{running.table}")["turn"]
    assert f"Stage 1 · hand 2 of 20 · seat {turn['seat']} is to bet" in words(page)
    assert re.search(rf'spot awaited">\s*<b>{turn["seat"]}\. .*\s*\(button\)', page.text)
    assert f'href="{tournament_page(running.path)}"' in page.text
    assert [action.name for action, _ in page.context["buttons"]] == ["new-shoe", "unseat"]
    assert row_of(running.path).get().invite not in page.text
    for table in (running.table, running.pool):
        for action in ("pause", "resume", "close", "discard"):
            refusal = operator.post(f"{FLOOR}{table}/{action}/", {"reason": "Why not", "was": "open"})
            assert "run by its tournament" in words(refusal)
        assert operator.post(f"{FLOOR}{table}/delete/", {"post": "yes"}).status_code == 403
        saved = operator.post(f"{FLOOR}{table}/change/", {"name": "Mine"}, follow=True)
        assert "Nothing was saved" in words(saved)
        assert not re.search("Clone|Deleted|no listed table", words(saved))
    assert Table.objects.get(pk=running.table).name == "Final table"


def test_unseating_an_entrant_says_what_it_costs_them(operator, other, running):
    unseat = f"{FLOOR}{running.table}/unseat/"
    assert "their fee stays in the pool" in (text := words(operator.get(unseat)))
    assert "bankroll" not in text
    submit(operator, unseat, player=other.name, reason="Rude")
    run_job()
    assert "2 second left 1 1 0.00 0.00" in words(operator.get(tournament_page(running.path)))


@pytest.mark.parametrize("model", [Seat, Round, Hand, Bet])
def test_the_lists_keep_real_practice_and_tournament_chips_apart(operator, player, finished, running, model):
    sit_and_bet(practice := player.open_table(), player)

    def tables(**query):
        return {row.table_id for row in listed(operator, model._meta.model_name, **query)}

    pools = {Seat: {running.pool}, Round: {running.pool, finished.pool}}.get(model, {finished.pool})
    assert tables() == pools
    assert tables(chips="practice") == {table_id(practice)}
    assert tables(chips="tournament") == ({running.table} if model is Seat else {finished.table, running.table})


def test_a_pools_rows_name_their_players_and_its_round_leads_to_the_tournament(operator, player, finished, running):
    link, result = f'<a href="{player_page(player)}">first</a>', Hand.objects.get(table=finished.pool, seat=1)
    for url in ("seat/", "hand/", f"hand/{result.pk}/change/"):
        assert link in operator.get(f"/admin/tables/{url}").text
    for table in (finished.pool, finished.table):
        story = operator.get(f"/admin/tables/round/at/{table}/1/", follow=True)
        assert f'href="{tournament_page(finished.path)}"' in story.text
        assert "Credit" not in words(story)


def test_a_players_page_has_their_entries(operator, player, other, finished, running):
    entries = f"New cup running {running.table} 100.00 1050.00 Old cup finished {finished.table} 100.00 1050.00"
    assert f"{entries} 1 of 2 250.00" in words(operator.get(player_page(player)))
    assert "cup" not in words(employ(other, permissions=["view_player"]).get(player_page(player)))


def test_the_report_expects_the_house_to_lose_what_it_added(operator, staff, player, finished, running):
    assert [row[1:] for row in download(operator)[1:]] == [
        ["all--tournaments", "All tournaments", "0", "200.00", "-50.00", "-25.00", "-25.00"]
    ]
    assert download(operator, format="wagers-csv")[1][3:6] == ["tournament", "", "200.00"]
    sit_and_bet(real_table(staff, "AS 9C KH 9D"), player)
    text = words(operator.get(REPORT))
    assert "Entry fees 200.00 -50.00 -25.00 -25.00" in text
    assert "without odds" not in text


def test_the_first_page_has_those_who_still_play(operator, staff, visitor, finished, running):
    racer = visitor.register("racer")
    race = open_tournament(staff, racer, name="Dash", format="race", ends_at=soon())
    staff.post(f"{race}/start")
    play_hand(table_of(race, racer), {racer: 10})
    text = words(operator.get("/admin/"))
    assert "3 players at 2 tables" in text
    assert "Race Blackjack, tournament, of Dash racer" in text
    assert "Old cup" not in text


def test_the_search_box_finds_a_tournament_by_name_or_link(operator, other, finished, running):
    def found(browser, term):
        return browser.get("/admin/search/", {"find": term}).context["found"]

    for term in ("old CUP", f"https://example.com/#{finished.path}", tournament_page(finished.path)):
        assert found(operator, term) == {"tournaments": [row_of(finished.path).get()]}
    assert found(employ(other, permissions=["view_table"]), "old cup") == {}
