"""Stands in for the WinForms message loop and its timers."""

import collections
import threading
import time
import traceback

MYPY = False
if MYPY:
    from typing import Any, Callable, Deque, List

_TICK_SECONDS = 0.01

UI_THREAD = threading.current_thread()
_messages = collections.deque()  # type: Deque[Callable[[], Any]]
_arrived = threading.Condition()
_timers = []  # type: List[Timer]


class Event(object):
    def __init__(self):
        # type: () -> None
        self._handlers = []  # type: List[Callable[[Any, Any], Any]]

    def __iadd__(self, handler):
        # type: (Callable[[Any, Any], Any]) -> Event
        self._handlers.append(handler)
        return self

    def __isub__(self, handler):
        # type: (Callable[[Any, Any], Any]) -> Event
        self._handlers.remove(handler)
        return self

    def fire(self, sender, event=None):
        # type: (Any, Any) -> None
        for handler in list(self._handlers):
            handler(sender, event)


def post(message):
    # type: (Callable[[], Any]) -> None
    with _arrived:
        _messages.append(message)
        _arrived.notify()


def _dispatch():
    # type: () -> None
    try:
        _messages.popleft()()
    except Exception:
        traceback.print_exc()


def do_events():
    # type: () -> None
    while _messages:
        _dispatch()


def run_while(condition):
    # type: (Callable[[], Any]) -> None
    while condition():
        with _arrived:
            while not _messages:
                _arrived.wait()
        _dispatch()


class Timer(object):
    """As in WinForms, ticks that the UI thread has no time for merge into one."""

    def __init__(self):
        # type: () -> None
        self.Interval = 100
        self.Tick = Event()
        self._due = 0.0
        self._posted = False

    @property
    def Enabled(self):
        # type: () -> bool
        return self in _timers

    def Start(self):
        # type: () -> None
        if not self.Enabled:
            self._due = time.time() + self.Interval / 1000.0
            _timers.append(self)

    def Stop(self):
        # type: () -> None
        if self.Enabled:
            _timers.remove(self)

    Dispose = Stop

    def poll(self, now):
        # type: (float) -> None
        if now >= self._due and not self._posted:
            self._due, self._posted = now + self.Interval / 1000.0, True
            post(self._tick)

    def _tick(self):
        # type: () -> None
        self._posted = False
        if self.Enabled:
            self.Tick.fire(self)


def _keep_time():
    # type: () -> None
    while True:
        time.sleep(_TICK_SECONDS)
        for timer in list(_timers):
            timer.poll(time.time())


def run():
    # type: () -> None
    keeper = threading.Thread(target=_keep_time)
    keeper.daemon = True
    keeper.start()
    run_while(lambda: True)
