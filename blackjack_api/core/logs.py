"""Logs as lines of JSON."""

import logging
from contextvars import ContextVar
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from blackjack_api.core.logged_paths import message_without_addresses
from blackjack_api.values.times import format_instant

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class LogFormatter(JsonFormatter):
    """It writes ASCII only, so a caller's text cannot steer a terminal."""

    def add_fields(self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]) -> None:
        at, level = format_instant(int(record.created * 1000)), record.levelname.lower()
        message = message_without_addresses(record)
        log_data.update(at=at, level=level, logger=record.name, message=message, **getattr(record, "fields", {}))
        if traceback := message_dict.get("exc_info"):
            log_data["traceback"] = traceback
        if current := request_id.get():
            log_data["request_id"] = current
