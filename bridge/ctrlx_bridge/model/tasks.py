"""A task's settings and calls, in the shape of `Task` in server/iec/model.ts."""
from __future__ import unicode_literals

import re

from ..errors import BridgeError, text
from .fields import Field
from .kinds import child_named

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Text, Tuple

    from ..ide import Ide

_KINDS = {
    "Cyclic": "cyclic",
    "Freewheeling": "freewheeling",
    "Event": "event",
    "ExternalEvent": "external_event",
    "Status": "status",
}
_MILLISECONDS = {"d": 86400000, "h": 3600000, "m": 60000, "s": 1000, "ms": 1, "us": 0.001, "\xb5s": 0.001, "ns": 1e-6}


def _milliseconds(value, unit):
    # type: (Any, Any) -> Optional[float]
    """The IDE holds either a number and a unit, or a time literal."""
    literal = text(value or "").lower().replace("_", "").strip()
    literal = literal.split("#")[1] if "#" in literal else literal + text(unit or "ms").lower()
    parts = re.findall(r"(\d+(?:\.\d+)?)([^\d.]+)", literal)
    if not parts or any(name not in _MILLISECONDS for _, name in parts):
        return None
    return round(sum(float(number) * _MILLISECONDS[name] for number, name in parts), 6)


def _with_unit(milliseconds):
    # type: (float) -> Tuple[Text, Text]
    if milliseconds == int(milliseconds):
        return text(int(milliseconds)), "ms"
    return text(int(round(milliseconds * 1000))), "\xb5s"


def _whole(value):
    # type: (Any) -> int
    digits = text(value).strip()
    return int(digits) if digits.isdigit() else 0


def _calls(task):
    # type: (Any) -> List[Text]
    return [text(call[0] if isinstance(call, (tuple, list)) else call) for call in task.pous]


def _read(task):
    # type: (Any) -> Dict[Text, Any]
    kind = _KINDS.get(text(task.kind_of_task), "cyclic")
    settings = {"kind": kind, "priority": _whole(task.priority), "calls": _calls(task)}  # type: Dict[Text, Any]
    if kind == "cyclic":
        settings["intervalMs"] = _milliseconds(task.interval, task.interval_unit)
    elif kind != "freewheeling":
        settings["event"] = text((task.external_event if kind == "external_event" else task.event) or "") or None
    watchdog = task.watchdog
    if watchdog.enabled:
        time = _milliseconds(watchdog.time, watchdog.time_unit) or 0
        settings["watchdog"] = {"timeMs": time, "sensitivity": _whole(watchdog.sensitivity)}
    return {key: value for key, value in settings.items() if value is not None}


def _write(ide, task, old, new):
    # type: (Ide, Any, Dict[Text, Any], Dict[Text, Any]) -> None
    changed = [key for key in set(old).union(new) if old.get(key) != new.get(key)]
    if "kind" in changed:  # First, since the other settings depend on it.
        member = next(member for member, kind in _KINDS.items() if kind == new["kind"])
        task.kind_of_task = getattr(ide.engine.KindOfTask, member)
    if "priority" in changed:
        task.priority = text(new["priority"])
    if "intervalMs" in changed and "intervalMs" in new:
        task.interval, task.interval_unit = _with_unit(new["intervalMs"])
    if "event" in new and ("event" in changed or "kind" in changed):
        setattr(task, "external_event" if new["kind"] == "external_event" else "event", new["event"])
    if "watchdog" in changed:
        watchdog = task.watchdog
        watchdog.enabled = "watchdog" in new
        if "watchdog" in new:
            watchdog.time, watchdog.time_unit = _with_unit(new["watchdog"]["timeMs"])
            watchdog.sensitivity = text(new["watchdog"]["sensitivity"])
    if "calls" in changed:
        _set_calls(task, old["calls"], new["calls"])


def _set_calls(task, old, new):
    # type: (Any, List[Text], List[Text]) -> None
    """Keeps the calls that already stand in the right order, and adds the others after them."""
    kept = 0
    comments = {}
    children = list(task.get_children(False))
    for name in old:
        if new[kept : kept + 1] == [name]:
            kept += 1
            continue
        comments[name] = text(task.pous[kept][1] or "")
        # `pous.remove` does nothing.
        child = next(child for child in children if text(child.get_name()).lower() == name.lower())
        children.remove(child)
        child.remove()
    for name in new[kept:]:
        task = _add_call(task, name, comments.get(name, ""))


def _add_call(task, name, comment):
    # type: (Any, Text, Text) -> Any
    task.pous.add(name, comment)
    # The list that was changed can show a call that the project lacks.
    task_name = text(task.get_name())
    task = child_named(task.parent, task_name, "task")
    if _calls(task)[-1:] != [name]:
        remedy = "In the IDE, open {0} and use Add Call.".format(task_name)
        raise BridgeError("not_applied", "This IDE lets no script add {0} to a task.".format(name), remedy)
    return task


Field("task", ["task"], _read, _write, fragile=True)
