"""The lock on the scripting objects through which a controller can be changed."""
from __future__ import unicode_literals

from .errors import BridgeError

MYPY = False
if MYPY:
    from typing import Any, Callable, FrozenSet, Text


class Locked(object):
    """Hands out a member that is not `free` only if `may_use` agrees. `app` is the application that it reaches."""

    __slots__ = tuple(map(str, ["_app", "_free", "_may_use", "_target"]))

    def __init__(self, target, app, free, may_use):
        # type: (Any, Text, FrozenSet[Text], Callable[[Text], bool]) -> None
        self._target = target
        self._app = app
        self._free = free
        self._may_use = may_use

    def __getattr__(self, member):
        # type: (str) -> Any
        if member not in self._free and not self._may_use(member):
            message = "The bridge stopped a call of {0} on {1} that nobody had approved.".format(member, self._app)
            raise BridgeError("not_approved", message, "Report this as a bug.")
        return getattr(self._target, member)
