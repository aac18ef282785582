"""Gives what earlier releases stored the facts that a deletion goes by, and has all their deletions gone over again."""

import hashlib
import re
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db import migrations

BEFORE_REASON = ". Reason: "
WORD = re.compile(r"[\w-]+|[^\w\s.,]")
QUOTED_NAME = "\N{FIRST STRONG ISOLATE}"  # the log has this mark before each display name, and nowhere else
MOMENT = timedelta(seconds=5)


def move_keys_to_users(apps: Any, schema_editor: Any) -> None:
    """The idempotency keys of an app's user were held under their player's id."""
    records = apps.get_model("core", "IdempotencyRecord").objects
    users = apps.get_model("accounts", "Player").objects.filter(external_id__isnull=False)
    for pk, app, external_id in users.filter(pk__in=records.values("player_id")).values_list(
        "pk", "app", "external_id"
    ):
        digest = hashlib.sha256(f"{app}/{external_id}".encode()).hexdigest()
        records.filter(player_id=pk).update(player_id=-(2**62) - int(digest[:15], 16))


def restart_erasures(apps: Any, schema_editor: Any) -> None:
    """Those that were finished left the reasons in the ledger, and whatever a racing request had added."""
    erasure = apps.get_model("accounts", "Erasure")
    erasure.objects.update(step=0, place=None)
    deleted = apps.get_model("accounts", "Player").objects.filter(deleted_at__isnull=False)
    finished = deleted.exclude(pk__in=erasure.objects.values("player")).values_list("pk", "username")
    erasure.objects.bulk_create((erasure(player_id=pk, names=[name, ""], due_at=1) for pk, name in finished), 1000)


class Mentions:
    """Whom an old entry's deed names. That follows from what the entry is about, and from who had the name then."""

    def __init__(self, apps: Any) -> None:
        self._transfers = apps.get_model("accounts", "Transfer").objects
        players = apps.get_model("accounts", "Player").objects
        old = {
            pk: names[0] for pk, names in apps.get_model("accounts", "Erasure").objects.values_list("player", "names")
        }
        self._names, self._holders = {}, defaultdict(list)
        for pk, username, joined_at in players.order_by("-joined_at").values_list("pk", "username", "joined_at"):
            self._names[str(pk)] = name = old.get(pk, username)
            self._holders[name.lower()].append((joined_at, pk))

    def at_table(self, entry: Any, deed: str) -> dict[str, Any] | None:
        """The object of the deed is its second word, if the clause ends there."""
        found = re.match(r"\S+ ([^\s,]+)(?=,|\Z)", deed)
        for joined_at, pk in self._holders.get(found[1].lower(), ()) if found else ():
            if found and joined_at <= entry.action_time:
                template = f"{deed[: found.start(1)]}{{player}}{deed[found.end() :]}"
                return {"player_id": pk, "kind": "deed", "template": template}
        return None

    def of_player(self, entry: Any, deed: str) -> dict[str, Any] | None:
        """Their username is the last such word before any brackets, and never the first word."""
        if (name := self._names.get(entry.object_id)) is None:
            return None
        if QUOTED_NAME in deed:
            return {"player_id": entry.object_id, "kind": "rename"}
        found = re.match(rf"([^(]* ){re.escape(name)}(?= |\Z)", deed)
        if not found or self._is_amount(entry, name):
            return None
        return {"player_id": entry.object_id, "kind": "deed", "template": f"{found[1]}{{player}}{deed[found.end() :]}"}

    def _is_amount(self, entry: Any, name: str) -> bool:
        """A player may be called 5.00, and be credited with that."""
        if not re.fullmatch(r"\d{1,15}\.\d\d", name):
            return False
        lines = self._transfers.filter(player=entry.object_id, actor=entry.user_id, amount=int(name.replace(".", "")))
        return bool(lines.filter(at__range=(entry.action_time - MOMENT, entry.action_time)).exists())


def index_the_log(apps: Any, schema_editor: Any) -> None:
    mention, word = apps.get_model("core", "LogMention"), apps.get_model("core", "ReasonWord")
    entries, mentions, after = apps.get_model("admin", "LogEntry").objects, Mentions(apps), 0
    finders = {("accounts", "player"): mentions.of_player, ("tables", "table"): mentions.at_table}
    while batch := list(entries.filter(pk__gt=after).select_related("content_type").order_by("pk")[:1000]):
        found, words, after = [], [], batch[-1].pk
        for entry in batch:
            deed, _, reason = entry.change_message.partition(BEFORE_REASON)
            words += [word(entry=entry, word=each) for each in set(WORD.findall(reason.casefold()))]
            find = entry.content_type and finders.get((entry.content_type.app_label, entry.content_type.model))
            if find and (facts := find(entry, deed if reason else deed.removesuffix("."))):
                found.append(mention(entry=entry, **facts))
        mention.objects.bulk_create(found)
        word.objects.bulk_create(words)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0016_erasable_reasons"), ("core", "0007_permanent_keys_and_log_mentions")]
    operations = [
        migrations.RunPython(move_keys_to_users),
        migrations.RunPython(index_the_log),
        migrations.RunPython(restart_erasures),
    ]
