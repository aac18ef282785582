"""Logs as one JSON object on each line, with the id of the request that caused it."""

import json
import logging
from contextvars import ContextVar

from blackjack_api.core.times import format_instant

# Our lines name no thread, process or place in the source, and the logging HOWTO says that this skips finding them.
logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
logging._srcfile = None

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": format_instant(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if current := request_id.get():
            line["request_id"] = current
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)  # ASCII only, so a caller's text cannot steer a terminal
