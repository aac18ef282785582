import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from blackjack_api.core.admin.graphs import step_chart

MIDNIGHT_IN_KOLKATA = datetime(2030, 1, 30, 18, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("after", "span", "labels"),
    [
        (timedelta(), timedelta(hours=23, minutes=47), ["00:00", "06:00", "12:00", "18:00"]),
        (timedelta(minutes=7), timedelta(minutes=50), ["00:15", "00:30", "00:45"]),
        (
            timedelta(hours=3),
            timedelta(days=9),
            ["01 Feb 2030", "03 Feb 2030", "05 Feb 2030", "07 Feb 2030", "09 Feb 2030"],
        ),
    ],
)
def test_a_time_axis_is_labelled_with_round_times_in_the_operators_zone(after, span, labels):
    start = MIDNIGHT_IN_KOLKATA + after
    with timezone.override("Asia/Kolkata"):
        chart = step_chart("Result", [(start, 100)], start + span)
    assert re.findall(r'dy="20"[^>]*>([^<]*)', chart) == labels
