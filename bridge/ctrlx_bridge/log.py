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


class LogFile(logging.handlers.RotatingFileHandler):
    """On a full disk the bridge goes on without its log. There is no stderr to complain to."""

    def handleError(self, record):  # noqa: N802
        # type: (logging.LogRecord) -> None
        pass

    def close(self):
        # type: () -> None
        try:
            logging.handlers.RotatingFileHandler.close(self)
        except EnvironmentError:
            pass


def open_log(name):
    # type: (Text) -> Text
    path = os.path.join(tempfile.gettempdir(), str(name))
    handler = LogFile(path, maxBytes=1 << 20, backupCount=2, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    log.addHandler(handler)
    return path


def close_log():
    # type: () -> None
    for handler in log.handlers:
        handler.close()
