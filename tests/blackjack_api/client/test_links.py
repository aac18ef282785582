from urllib.parse import quote

import httpx
import pytest

from blackjack_api.client import ApiError, Client, TableLink, find_link
from blackjack_api.values.errors import StartupError

INVITE = "0123456789abcdef" * 2
LINK = f"https://cards.example:8443/#/tables/friday-1a2b?invite={INVITE}"


@pytest.mark.parametrize(
    "pasted",
    [
        LINK,
        f"  <{LINK}>.\n",
        f'"{LINK}",',
        f"“{LINK}”!",
        f"Come and play ({LINK}) before 8",
        f"[our table]({LINK})",
        f"<{LINK}|our table>",
        f"\u200b{LINK}。",
        quote(LINK, safe=":/"),
        quote(LINK, safe=""),
        f"https://filter.example/?url={quote(LINK, safe='')}&data=1",
        LINK.replace("#", "\\#").replace("?", "\\?").replace("=", "\\="),
        f"{LINK[:-9]}\n  {LINK[-9:]} deal",
        LINK.replace("/#", "/?from=chat#") + "&seen=1",
        LINK.replace("/#/", "/api/v1/"),
    ],
)
def test_a_link_is_read_as_people_paste_it(pasted):
    link = find_link(pasted)
    assert (link, str(link)) == (TableLink("https://cards.example:8443", "friday-1a2b", INVITE), LINK)
    assert INVITE not in repr(link)


@pytest.mark.parametrize(
    ("pasted", "found"),
    [
        ("<localhost:8000/#/tables/Vegas>", TableLink("http://localhost:8000", "vegas")),
        ("[::1]:8000/games/#/tables/%40me", TableLink("http://[::1]:8000/games", "@me")),
        ("http://localhost:8000/#/", None),
        ("classic", None),
    ],
)
def test_a_link_needs_a_table_and_no_invite(pasted, found):
    assert find_link(pasted) == found


@pytest.mark.parametrize(
    "pasted",
    [LINK.replace("tables", "tab"), LINK.replace("8443", "port"), LINK[LINK.index("#") :], f"invite={INVITE}:x"],
)
def test_a_broken_link_is_refused_without_its_invite(pasted):
    with pytest.raises(StartupError) as error:
        Client(pasted)
    assert INVITE not in str(error.value)


@pytest.mark.parametrize("status", [302, 404, 502])
def test_a_proxys_answer_is_told_without_the_invite(status):
    request = httpx.Request("GET", LINK.replace("/#/", "/api/v1/"))
    onward = {"Location": f"/sign-in?next={quote(request.url.query, safe='')}"}
    message = str(ApiError(httpx.Response(status, headers=onward, request=request)))
    assert ("friday-1a2b" in message, INVITE in message) == (True, False)


def test_a_client_does_not_take_its_token_to_another_servers_link():
    with Client("http://127.0.0.1:1", "token") as client, pytest.raises(ValueError, match="this client is for"):
        client.table_at(f"http://127.0.0.1:2/#/tables/x?invite={INVITE}")
