"""Background threads. None of them may call the scripting engine."""
from __future__ import unicode_literals

import threading
import time

from .log import log

MYPY = False
if MYPY:
    from typing import Any, Callable

now = getattr(time, "monotonic", time.time)  # type: Callable[[], float]


def guarded(function, *args):
    # type: (Callable[..., Any], *Any) -> None
    """An exception that leaves a thread or an event handler can end the whole IDE."""
    try:
        function(*args)
    except BaseException:
        log.exception("Unexpected failure")


def spawn(function, *args):
    # type: (Callable[..., Any], *Any) -> None
    thread = threading.Thread(target=guarded, args=(function,) + args)
    thread.daemon = True
    thread.start()


def later(seconds, function, *args):
    # type: (float, Callable[..., Any], *Any) -> None
    def wait():
        # type: () -> None
        time.sleep(seconds)
        function(*args)

    spawn(wait)
