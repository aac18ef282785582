"""Runs a few bots, so that a newcomer finds somebody at the table. They play through the API like anyone else."""

import logging
import math
import threading

from django.conf import settings
from django.db import connection

from accounts.models import Player
from accounts.players.services.credentials import issue_token
from accounts.players.services.registration import register
from blackjack_api.bots import Bot
from blackjack_api.client import ApiError, Client

NAMES = ("bot-1", "bot-2", "bot-3")
TABLE = "classic"
PACE_SECONDS = 1

logger = logging.getLogger(__name__)


def _play(url: str, name: str, token: str) -> None:
    # The bots connect directly, bypassing any proxy that adds TLS and the public name.
    headers = {"Host": "localhost", "X-Own-Call": settings.SECURE_PROXY_SSL_HEADER[1]}
    try:
        Bot(Client(url, token, patience=math.inf, headers=headers).table(TABLE), threading.Event(), PACE_SECONDS).play()
    except ApiError as error:
        logger.warning("%s gives up: %s", name, error)


def start_bots(url: str) -> None:
    """Start a thread for each bot. They are the same players on every start, so their bankrolls carry over."""
    for name in NAMES:
        player = Player.objects.named(name).first() or register(username=name, bot=True)
        if player.is_bot:  # a person may have registered the name
            threading.Thread(target=_play, args=(url, name, issue_token(player)), name=name, daemon=True).start()
    connection.close()
