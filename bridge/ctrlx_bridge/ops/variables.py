"""Reading and writing variables."""
from __future__ import unicode_literals

import re

from ..errors import BridgeError, message_of, text
from ..grant import Tuning, number
from ..registry import ACTUATE, READ, operation

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional, Set, Text

    from ..controller import Controller
    from ..ide import Ide

BATCH = 250
REFRESH_SECONDS = 0.25  # Values come from a cache that the IDE refreshes every 200 ms.
NUMERIC_TYPE = re.compile(r"(U?[SDL]?INT|[DL]?WORD|BYTE|(L?REAL))#(.*)", re.IGNORECASE)


@operation("online.read", READ)
def read(ide, names, app=None):
    # type: (Ide, List[Text], Optional[Text]) -> Iterator[Any]
    plc = ide.logged_in(app)
    values, errors = plc.read(names[:BATCH])
    for start in range(BATCH, len(names), BATCH):
        yield
        plc = ide.logged_in(app)
        more_values, more_errors = plc.read(names[start : start + BATCH])
        values.update(more_values)
        errors.update(more_errors)
    yield {"app": plc.path, "values": [values.get(name) for name in names], "errors": errors, "forced": plc.forced()}


@operation("online.write", ACTUATE)
def write(ide, values, ranges=None, app=None):
    # type: (Ide, Dict[Text, Text], Optional[Dict[Text, List[float]]], Optional[Text]) -> Iterator[Any]
    names = sorted(values)
    if not names or not all(isinstance(literal, (text, str)) and literal for literal in values.values()):
        raise BridgeError("bad_request", "Each value must be an IEC literal, as text.", 'Send {"GVL.x": "TRUE"}.')
    plc = ide.logged_in(app)
    before = _check_writable(plc, names)
    # What the window shows must still hold after the click, so it shows no number for a value that keeps changing.
    moving = ide.memory.setdefault("moving " + plc.path, set())  # type: Set[Text]
    if ide.needs_click() and not ide.guard.grants.status():
        yield REFRESH_SECONDS
        plc = ide.logged_in(app)
        earlier, before = before, _check_writable(plc, names)
        moving.update(name for name in names if before[name] != earlier[name])

    present = ["(changing)" if name in moving else _shown(before[name]) for name in names]
    lines = ["{0}: {1} \u2192 {2}".format(name, old, values[name]) for name, old in zip(names, present)]
    title = "Write 1 variable" if len(names) == 1 else "Write {0} variables".format(len(names))
    try:
        ide.approve(title, lines, plc, tuning=Tuning(plc, values, before, ranges or {}))
    except BridgeError as error:
        if error.code == "approval_stale":  # It changes too slowly to have been noticed.
            moving.update(name for name, line in zip(names, lines) if line in error.data["changed"])
        raise
    _write_all(plc, values, dict((name, before[name]) for name in names if name not in moving))
    moving.difference_update(names)

    after = {}  # type: Dict[Text, Text]
    forced = []  # type: List[Text]
    for wait in (0, 0.01, 0.02, 0.04, 0.08, 0.15, 0.2):
        yield wait
        plc = ide.online(plc.path)
        if not plc.logged_in:  # The write has happened, and the reply must say so.
            break
        after, forced = plc.read(names)[0], plc.forced()
        if all(name in after and _same(after[name], values[name]) for name in names):
            break
    yield {"before": before, "after": after, "forced": forced}


def _check_writable(plc, names):
    # type: (Controller, List[Text]) -> Dict[Text, Text]
    """Returns the present values. Reading also proves the names, and that the online object is not stale."""
    prepared = [text(name) for name in plc.online.get_prepared_expressions() or ()]
    if prepared:  # The IDE's write sends everything that is prepared.
        message = "The engineer has values prepared in the IDE, which would be written too: " + ", ".join(prepared[:50])
        raise BridgeError("values_prepared", message, "Ask the engineer to write or clear them.")
    forced = set(name.lower() for name in plc.forced())
    held = [name for name in names if name.lower() in forced]
    if held:
        message = "A force would override the write to {0}. Nothing was written.".format(", ".join(held[:50]))
        raise BridgeError("variable_forced", message, "Have the force released first.")
    return plc.read_all(names)


def _write_all(plc, values, previous):
    # type: (Controller, Dict[Text, Text], Dict[Text, Text]) -> None
    try:
        _prepare(plc, values)
    except Exception as error:
        raise BridgeError("bad_value", "Nothing was written: " + message_of(error), "Give a literal of the right type.")
    try:
        _commit(plc)
    except Exception as error:
        failed = getattr(getattr(error, "clsException", error), "failed_expressions", None) or ()
        written = set(values).difference(text(name) for name in failed)
        message = "The write failed: {0} {1}".format(message_of(error), _put_back(plc, written, previous))
        raise BridgeError("write_failed", message, "Check the values with read_var before you write again.")


def _put_back(plc, written, previous):
    # type: (Controller, Set[Text], Dict[Text, Text]) -> Text
    """The controller takes the good part of a bad write, which must not stay."""
    known = dict((name, previous[name]) for name in written if name in previous)
    try:
        if known:
            _prepare(plc, known)
            _commit(plc)
    except Exception:
        known = {}
    left = sorted(written.difference(known))
    if left:
        return "These may have been written: {0}.".format(", ".join(left))
    return "Set back to their old values: {0}.".format(", ".join(sorted(known))) if known else "Nothing was written."


def _prepare(plc, values):
    # type: (Controller, Dict[Text, Text]) -> None
    try:
        for name in sorted(values):
            plc.online.set_prepared_value(name, values[name])
    except BaseException:
        _unprepare(plc)
        raise


def _commit(plc):
    # type: (Controller) -> None
    try:
        plc.online.write_prepared_values()
    finally:
        _unprepare(plc)


def _unprepare(plc):
    # type: (Controller) -> None
    """Leftovers would go out with the engineer's next write. All are ours: none were prepared when this turn began."""
    for name in list(plc.online.get_prepared_expressions() or ()):
        plc.online.set_prepared_value(name, None)


def _shown(value):
    # type: (Text) -> Text
    match = NUMERIC_TYPE.match(value)
    if match is None:
        return value
    return match.group(3) + (".0" if match.group(2) and match.group(3).lstrip("-").isdigit() else "")


def _same(value, literal):
    # type: (Text, Text) -> bool
    return _shown(value) == literal or (number(value) is not None and number(value) == number(literal))
