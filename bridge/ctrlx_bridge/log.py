"""The bridge's own log. Nothing is printed once the script has returned, since its stdout is gone by then."""
import logging
import logging.handlers
import os
import tempfile

MYPY = False
if MYPY:
    from typing import Text

log = logging.Logger("ctrlx_bridge", logging.INFO)
log.addHandler(logging.NullHandler())


def open_log(name):
    # type: (Text) -> Text
    path = os.path.join(tempfile.gettempdir(), str(name))
    handler = logging.handlers.RotatingFileHandler(path, maxBytes=1 << 20, backupCount=2, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    return path


def close_log():
    # type: () -> None
    for handler in log.handlers:
        handler.close()
