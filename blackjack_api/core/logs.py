"""Logs as lines of JSON."""

import json
import logging
from contextvars import ContextVar

from blackjack_api.core.logged_paths import message_without_addresses
from blackjack_api.values.times import format_instant

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class LogFormatter(logging.Formatter):
    """Formats a record as one line of JSON. It is ASCII only, so a caller's text cannot control a terminal."""

    def format(self, record: logging.LogRecord) -> str:
        at, level = format_instant(int(record.created * 1000)), record.levelname.lower()
        line = {"at": at, "level": level, "logger": record.name, "message": message_without_addresses(record)}
        line |= getattr(record, "fields", {})
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        if current := request_id.get():
            line["request_id"] = current
        return json.dumps(line)
