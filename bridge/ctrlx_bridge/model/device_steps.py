"""The steps that map channels, set parameters and update a device."""

from __future__ import unicode_literals

import re

from ..errors import BridgeError, listed, text
from . import kinds
from .devices import DEVICE, Listing, identity, keyed, set_value
from .edit import Backup, not_applied, step

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Text

    from .edit import Edit

_BITS = {"SINT": 8, "BYTE": 8, "INT": 16, "WORD": 16, "DINT": 32, "DWORD": 32, "LINT": 64, "LWORD": 64}


def _assign(edit, element, name, was, variable):
    # type: (Edit, Any, Text, Text, Text) -> None
    mapping = element.io_mapping
    if text(mapping.variable or "") != was:
        raise BridgeError(
            "changed", "{0} has just been mapped anew in the IDE.".format(name), "Read it with get_config."
        )

    def undo():
        # type: () -> None
        if text(element.io_mapping.variable or "") != was:
            element.io_mapping.variable = was

    edit.on_failure(undo)
    mapping.variable = variable
    if text(element.io_mapping.variable or "").lower() != variable.lower():
        raise not_applied("the mapping of {0} is not as written".format(name))


@step("map")
def map_channels(edit, id, changes):
    # type: (Edit, Text, List[Dict[Text, Any]]) -> None
    """Guards and reads back each channel by itself. In a device that no other step touches, it needs no walk."""
    row = edit.mirror.rows[id] if id in edit.only_mapped else None
    device = row["device"] if row else DEVICE.value(edit.node(id))
    path = edit.ide.path_of(edit.node(id))
    old = device["channels"]
    moved = any(change["at"] >= len(old) or old[change["at"]]["name"] != change["name"] for change in changes)
    if moved or identity(edit.node(id))["version"] != device["version"]:
        raise BridgeError(
            "changed", "The channels of {0} have just changed.".format(path), "Read them with get_config."
        )
    new = Listing()
    new.extend(old)
    new.elements = old.elements
    for change in changes:
        at, variable = change["at"], change["variable"]
        _assign(edit, old.elements[at], path + "/" + change["name"], change["was"], variable)
        new[at] = {key: value for key, value in dict(old[at], variable=variable).items() if value}
    if row:
        edit.on_failure(lambda: edit.mirror.store(row or {}))
        edit.mirror.store(dict(row, device=dict(device, channels=new)))


@step("map_unseen")
def map_unseen(edit, id, wishes):
    # type: (Edit, Text, List[Dict[Text, Any]]) -> None
    """For a device that an earlier step has added or updated, whose channels the plan could not know."""
    channels = DEVICE.value(edit.node(id))["channels"]
    name = text(edit.node(id).get_name())
    faults, chosen = [], {}  # type: List[Text], Dict[int, Text]
    for wish in wishes:
        hits = _matches(channels, wish["patterns"])
        channel = channels[hits[0]] if len(hits) == 1 else None
        if channel is None:
            names = listed([row["name"] for row in channels], "none", 20)
            faults.append("{0}: {1} has no such channel, or several. It has: {2}".format(wish["label"], name, names))
        elif channel["direction"] not in wish["directions"] or channel["type"] not in (
            wish["types"] or [channel["type"]]
        ):
            fault = "{0}: {1} does not fit an {2} of type {3}"
            faults.append(fault.format(wish["label"], wish["variable"], channel["direction"], channel["type"]))
        elif chosen.setdefault(hits[0], wish["variable"]) != wish["variable"]:
            faults.append("{0}: that channel is named twice".format(wish["label"]))
    if faults:
        raise BridgeError("bad_mapping", ".\n".join(faults), "Correct these and call again.")
    for at, variable in sorted(chosen.items()):
        row = channels[at]
        _assign(edit, channels.elements[at], name + "/" + row["name"], row.get("variable", ""), variable)


def _matches(rows, patterns):
    # type: (List[Dict[Text, Any]], List[Text]) -> List[int]
    for pattern in patterns:
        fits = re.compile(pattern, re.I).search
        hits = [at for at, row in enumerate(rows) if fits(row["name"])]
        if hits:
            return hits
    return []


@step("set_parameters")
def set_parameters(edit, id, values):
    # type: (Edit, Text, Dict[Text, Text]) -> None
    parameters = DEVICE.value(edit.node(id)).get("parameters", [])
    device = text(edit.node(id).get_name())
    written = {}
    for name, value in sorted(values.items()):
        hits = [at for at, row in enumerate(parameters) if row["name"].lower() == name.lower()]
        if len(hits) != 1:
            message = "{0} has {1} named {2}.".format(device, "several parameters" if hits else "no parameter", name)
            raise BridgeError("not_found", message, "It has: " + listed([row["name"] for row in parameters], "none"))
        element, was = parameters.elements[hits[0]], parameters[hits[0]]["value"]
        written[hits[0]] = _checked(element, name, value)
        edit.on_failure(lambda element=element, was=was: set_value(element, was))  # type: ignore[misc]
        set_value(element, written[hits[0]])
    now = DEVICE.value(edit.node(id)).get("parameters", [])
    for at, value in written.items():
        if now[at]["value"].lower() != value.lower():
            raise not_applied(
                "{0} of {1} is {2} instead of {3}".format(now[at]["name"], device, now[at]["value"], value)
            )


def _checked(element, name, value):
    # type: (Any, Text, Text) -> Text
    """The IDE accepts any text, and fails later or never."""
    kind = text(getattr(element, "base_type", None) or "").split(":")[-1].upper()
    word, bits = value.strip().upper(), _BITS.get(kind.lstrip("U"))
    if getattr(element, "is_enumeration", False):
        return value
    if kind in ("BOOL", "BIT"):
        allowed, fits = "TRUE or FALSE", word in ("TRUE", "FALSE")
    elif kind in ("REAL", "LREAL"):
        allowed, fits = "a number like 1.5", bool(re.match(r"[-+]?\d+(\.\d+)?(E[-+]?\d+)?$", word))
    elif bits:
        low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if kind[0] != "U" and "INT" in kind else (0, 2**bits - 1)
        if getattr(element, "is_range_type", False):
            low, high = _integer(text(element.min_value)) or 0, _integer(text(element.max_value)) or high
        number = _integer(word)
        allowed, fits = "a whole number from {0} to {1}".format(low, high), number is not None and low <= number <= high
    else:
        return value
    if not fits:
        raise BridgeError(
            "bad_value", "{0} ({1}) cannot be '{2}'.".format(name, kind, value), "Give {0}.".format(allowed)
        )
    return word


def _integer(literal):
    # type: (Text) -> Optional[int]
    base, _, digits = literal.replace("_", "").rpartition("#")
    try:
        return int(digits, int(base or "10"))
    except ValueError:
        return None


@step("update_device", needs_logout=True)
def update_device(edit, id, to):
    # type: (Edit, Text, Dict[Text, Any]) -> None
    node = edit.node(id)
    name = text(node.get_name())
    if node.get_module_identification():  # A module reports its owner's identity.
        raise BridgeError("unsupported", "{0} is a module.".format(name), "Update the device that holds it.")
    old, children, backup = DEVICE.value(node), _below(node), Backup(edit, node)

    def undo():
        # type: () -> None
        try:
            DEVICE.write(edit.ide, edit.node(id), DEVICE.value(edit.node(id)), old)
            restored = DEVICE.same(old, DEVICE.value(edit.node(id))) and _below(edit.node(id)) == children
        except Exception:  # The old version is not installed.
            restored = False
        if not restored:
            backup.restore()

    edit.on_failure(undo)
    node.update(to["type"], to["id"], to["version"])
    new, left = DEVICE.value(node), _below(node)
    if any(new[key] != to[key] for key in to):
        raise not_applied("{0} is still version {1}".format(name, new["version"]))
    edit.added.append(kinds.guid_of(node))  # So that all below it is read again.
    edit.removed.update(set(children).difference(left))

    losses = ["deleted " + children[guid] for guid in sorted(children) if guid not in left]
    for part, key in (("channels", "variable"), ("parameters", "value")):
        now = {which: row.get(key) for which, row in keyed(new.get(part, []))}
        for which, row in keyed(old.get(part, [])):
            if row.get(key) and now.get(which) != row[key]:
                losses.append("{0}: {1} -> {2}".format(row["name"], row[key], now.get(which) or "gone"))
    edit.notes.append("The update of {0} changed: {1}.".format(name, listed(losses, "no setting", 30, "; ")))


def _below(device):
    # type: (Any) -> Dict[Text, Text]
    return {kinds.guid_of(child): text(child.get_name()) for child in device.get_children(True)}
