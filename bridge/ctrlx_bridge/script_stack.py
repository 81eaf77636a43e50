"""Online calls need a running script, and the bridge's script returned long ago.

The engine keeps its running scripts on a private stack, and raises "Stack empty" without one. There are two ways
round that, both by reflection: put the bridge's own entry back, or run each job inside a one-line script.
"""
from __future__ import unicode_literals

from . import dotnet
from .errors import BridgeError, message_of
from .log import log

MYPY = False
if MYPY:
    from typing import Any, Callable, Text

NESTED_KEY = "ctrlx_mcp.nested"
NESTED_SOURCE = "import System; System.AppDomain.CurrentDomain.GetData('{0}')()".format(NESTED_KEY)


def _field(online, name):
    # type: (Any, Text) -> Any
    try:
        return dotnet.private_field(online, name)
    except Exception as error:
        log.warning("No access to online.%s: %s", name, message_of(error))
        return None


class ScriptStack(object):
    def __init__(self, online, blocking, has_credentials):
        # type: (Any, bool, bool) -> None
        """Must be made while the bridge's script is still running."""
        self._blocking = blocking
        self._has_credentials = has_credentials
        self._stack = None if blocking else _field(online, "_executionStack")  # type: Any
        self._entry = self._stack.Peek() if self._stack is not None and self._stack.Count else None
        self._executor = None if blocking else _field(online, "_executor")

    def available(self):
        # type: () -> bool
        return self._blocking or self._entry is not None or self._executor is not None

    def run(self, step, signs_in):
        # type: (Callable[[], None], bool) -> None
        """Runs `step` exactly once. Credentials last for one script run, so a step that sets them gets its own."""
        if self._entry is None or (signs_in and self._has_credentials):
            self._nested(step)
        else:
            step()

    def answering(self, call):
        # type: (Callable[[], Any]) -> Any
        """`prompt_answers` count only while a script runs, so a call that relies on them gets a run of its own."""
        results, errors = [], []

        def step():
            # type: () -> None
            try:
                results.append(call())
            except Exception as error:
                errors.append(error)

        self._nested(step)
        if errors:
            raise errors[0]
        return results[0] if results else None

    def _nested(self, step):
        # type: (Callable[[], None]) -> None
        if self._executor is None:
            step()
            return
        pending = [step]
        dotnet.share(NESTED_KEY, lambda: pending.pop()())
        try:
            dotnet.call_hidden(self._executor, "ExecuteSource", [NESTED_SOURCE])
        except Exception as error:
            log.warning("The nested script run failed: %s", message_of(error))
        finally:
            dotnet.share(NESTED_KEY, None)
        if pending:
            self._executor = None
            pending.pop()()

    def restore(self):
        # type: () -> None
        """Call before making an online object."""
        if self._entry is not None:
            if not self._stack.Count:
                self._stack.Push(self._entry)
        elif not self.available():
            message = "This IDE allows online calls only while a script is running."
            raise BridgeError("online_unavailable", message, "Set CTRLX_MCP_BLOCK=1 in config.bat and restart the IDE.")
