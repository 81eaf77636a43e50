"""The UI thread's message loop, and what the Node side may do at the screen."""

import os
import threading
import traceback

import System
from System.Windows.Forms import Application, Control, Timer

from virtual_host import clock, windows
from virtual_host.scripts import Scripts

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional

    from virtual_host.channel import Channel

_LOOK_EVERY_MS = 20


class Meter(object):
    """Counts scripting calls. A hold lasts from one of them until the message loop runs again."""

    def __init__(self, post):
        # type: (Callable[[Callable[[], None]], None]) -> None
        self._post = post
        self._since = None  # type: Optional[float]
        self._held_calls = 0
        self._totals = {"calls": 0.0, "longestHoldMs": 0.0, "longestHoldCalls": 0.0}

    def count(self):
        # type: () -> None
        if self._since is None:
            self._since, self._held_calls = clock.true_time(), 0
            self._post(self._release)
        self._held_calls += 1

    def _release(self):
        # type: () -> None
        totals, held_ms = self._totals, (clock.true_time() - (self._since or 0)) * 1000
        totals["calls"] += self._held_calls
        totals["longestHoldMs"] = max(totals["longestHoldMs"], held_ms)
        totals["longestHoldCalls"] = max(totals["longestHoldCalls"], self._held_calls)
        self._since = None

    def take(self):
        # type: () -> Dict[str, float]
        totals, self._totals = self._totals, dict.fromkeys(self._totals, 0.0)
        return totals


class Desktop(object):
    def __init__(self, channel, scripting):
        # type: (Channel, Channel) -> None
        self._channel = channel
        self._control = Control()
        self._handle = self._control.Handle  # Reading it ties the control to this thread.
        self._meter = Meter(self._post)
        self._scripts = Scripts(scripting, self._meter.count)
        self._forms = {}  # type: Dict[int, Any]
        self._last_form = 0

    def run(self):
        # type: () -> None
        reader = threading.Thread(target=self._read)
        reader.daemon = True
        reader.start()
        timer = Timer()
        timer.Interval = _LOOK_EVERY_MS
        timer.Tick += lambda _sender, _event: self._look()
        timer.Start()
        Application.Run()

    def _post(self, action):
        # type: (Callable[[], None]) -> None
        self._control.BeginInvoke(System.Action(action))

    def _read(self):
        # type: () -> None
        while True:
            self._accept(*self._channel.receive())

    def _accept(self, number, verb, args):
        # type: (int, str, List[Any]) -> None
        def answer():
            # type: () -> None
            try:
                self._channel.send(["done", number, getattr(self, "do_" + verb)(*args)])
            except Exception:
                self._channel.send(["failed", number, traceback.format_exc()])

        if verb == "skip":  # Time passes while the UI thread is held, too.
            answer()
        else:
            self._post(answer)

    def _look(self):
        # type: () -> None
        shown = [form for form in Application.OpenForms if form.Visible]
        for number, form in list(self._forms.items()):
            if form not in shown:
                del self._forms[number]
                self._channel.send(["closed", number, None])
        for form in shown:
            if form not in self._forms.values():
                self._last_form += 1
                self._forms[self._last_form] = form
                self._channel.send(["opened", self._last_form, windows.describe(form)])

    def do_skip(self, milliseconds):
        # type: (float) -> None
        clock.skip(milliseconds / 1000.0)

    def do_counters(self):
        # type: () -> Dict[str, float]
        return self._meter.take()

    def do_run(self, path, environment):
        # type: (str, Dict[str, str]) -> Optional[str]
        os.environ.update(environment)
        return self._scripts.run(path)

    def do_dialog(self, title, text):
        # type: (str, str) -> None
        windows.show_dialog(title, text, ["OK"])

    def do_press(self, number, index, by):
        # type: (int, int, str) -> str
        self._look()
        if number not in self._forms:
            return "gone"
        return "pressed" if windows.press(self._forms[number], index, by) else "disabled"

    def do_fill(self, number, texts):
        # type: (int, List[str]) -> None
        windows.fill(self._forms[number], texts)

    def do_close(self, number):
        # type: (int) -> None
        if number in self._forms:
            self._forms[number].Close()
