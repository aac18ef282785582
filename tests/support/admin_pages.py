"""Reading the admin's pages and its log."""

import csv
import io

from django.contrib.admin.models import LogEntry
from django.utils.html import strip_tags

FLOOR = "/admin/tables/table/"
REPORT = "/admin/tables/daytally/"
TOURNAMENTS = "/admin/tables/tournament/"


def tournament_page(path, page="change"):
    """Return an admin page of the tournament that has this path in the API."""
    return f"{TOURNAMENTS}{path.rpartition('/')[2]}/{page}/"


def download(operator, **query):
    response = operator.get(REPORT, {"format": "csv"} | query)
    text = b"".join(response.streaming_content).decode()
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:])))


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text.replace("<td", " <td").replace("<th", " <th")).split())


def last_logged():
    entry = LogEntry.objects.latest("pk")
    return entry.user.username, entry.object_id, entry.change_message
