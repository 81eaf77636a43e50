"""The virtual PC's clock, which can be put forward."""

import time

MYPY = False
if MYPY:
    from typing import Callable

true_time = time.time
_skipped = [0.0]


def skip(seconds):
    # type: (float) -> None
    _skipped[0] += seconds


def _shifted(read):
    # type: (Callable[[], float]) -> Callable[[], float]
    return lambda: read() + _skipped[0]


def install():
    # type: () -> None
    for name in ("time", "monotonic", "perf_counter", "clock"):
        if hasattr(time, name):
            setattr(time, name, _shifted(getattr(time, name)))
