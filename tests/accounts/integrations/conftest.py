import pytest

from accounts.models import AppEvent
from tests.support.stored import stack_cards


@pytest.fixture
def deal_alone():
    def deal(user, cards="AS 9C KH 9D"):
        table = f"/tables/{user.get('/tables/@me')['id']}"
        AppEvent.objects.filter(type="bankroll.changed").delete()  # the grant, so that only the round is in the feed
        stack_cards(table, cards)
        user.post("/tables/@me/bet", amount=10)
        return table

    return deal
