"""The UI thread of an IDE whose script must not return, since the process would end with it."""
from __future__ import unicode_literals

import threading
from collections import deque

from .threads import guarded

MYPY = False
if MYPY:
    from typing import Any, Callable, Deque


class BlockingLoop(object):
    def __init__(self, system):
        # type: (Any) -> None
        self._system = system
        self._posted = deque()  # type: Deque[Callable[[], None]]
        self._wake = threading.Event()
        self._closed = False

    def post(self, function):
        # type: (Callable[[], None]) -> None
        self._posted.append(function)
        self._wake.set()

    def close(self):
        # type: () -> None
        self._closed = True

    def run(self):
        # type: () -> None
        while not self._closed:
            self._wake.wait(0.02)
            self._wake.clear()
            while self._posted:
                guarded(self._posted.popleft())
            self._system.delay(1)  # Serves the IDE's message loop, without which no online value arrives.
