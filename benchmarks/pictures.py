"""Times `GET /cards/hands.png` through Django, from a usual picture to the largest. The target is 30 ms for each."""

import os
import statistics
import sys
import tempfile
import time
from itertools import cycle, islice

from tables.engine.cards import DECK

TARGET_MS = 30
TRIES = 25


def query(dealer, *hands):
    """The numbers are how many cards each has."""
    deck = cycle(DECK)
    parts = [("dealer", dealer), *(("hand", size) for size in hands)]
    return "&".join(f"{name}={','.join(islice(deck, size))}" for name, size in parts)


PICTURES = {
    "one hand": query(2, 3),
    "seven hands": query(4, *[3] * 7),
    "the most hands": query(22, *[4] * 24),
    "the most pixels": query(1, *[1, 20] * 5, 1, 13),  # hardly any two hands fit in one row
    "the most rows of full width": query(22, *[11] * 8, 10),
}


def milliseconds(client, cards):
    started = time.thread_time()
    response = client.get(f"/api/v1/cards/hands.png?{cards}")
    assert response.status_code == 200, response.content
    return 1000 * (time.thread_time() - started), len(response.content)


def main():
    import django
    from django.test import Client

    django.setup()
    client = Client(headers={"Host": "localhost"})
    client.get("/api/v1/cards")  # loads the views
    print(f"the first picture of a worker, which loads Pillow: {milliseconds(client, query(1, 1))[0]:.1f} ms")
    medians = []
    for name, cards in PICTURES.items():
        times, sizes = zip(*(milliseconds(client, cards) for _ in range(TRIES)), strict=True)
        medians.append(statistics.median(times))
        print(f"{name}: {medians[-1]:.1f} ms of processor time, {times[0]:.1f} ms at first, {sizes[0] / 1000:.0f} kB")
    return max(medians) >= TARGET_MS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"BLACKJACK_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "blackjack_api.settings"}
        os.environ |= {"BLACKJACK_RATE_LIMITS": "off", "BLACKJACK_LOG_REQUESTS": "off"}
        sys.exit(main())
