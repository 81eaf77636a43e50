"""A device with its parameters and I/O channels, in the shape of `Device` in server/iec/model.ts."""

from __future__ import unicode_literals

from ..errors import text
from .edit import require_logged_out
from .fields import Field

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional, Text, Tuple

    from ..ide import Ide

_DIRECTIONS = {"Input": "input", "Output": "output", "OutputReadOnly": "output"}
_TYPES_BY_BITS = {1: "BOOL", 8: "BYTE", 16: "WORD", 32: "DWORD", 64: "LWORD"}
# Larger structures are tables that a bus editor fills, such as PDO lists.
_MOST_PARTS = 16


class Listing(list):  # type: ignore[type-arg]
    """Rows as plain data, and the IDE's element behind each, so that a change needs no second walk."""

    def __init__(self):
        # type: () -> None
        list.__init__(self)
        self.elements = []  # type: List[Any]

    def add(self, row, element):
        # type: (Dict[Text, Any], Any) -> None
        self.append(row)
        self.elements.append(element)


def installed(ide):
    # type: (Ide) -> List[Any]
    """The device descriptions. Which overload lists them, and which gives nothing, differs between IDEs."""
    repository = ide.engine.device_repository
    return list(repository.get_all_devices()) or list(repository.get_all_devices(""))


def identity(device):
    # type: (Any) -> Dict[Text, Any]
    known = device.get_device_identification()
    found = {
        "type": int(known.type),
        "id": text(known.id),
        "version": text(known.version),
        "enabled": bool(device.is_enabled()),
    }  # type: Dict[Text, Any]
    parent = device.parent
    address = target(device) if parent.is_root or parent.is_folder else ""
    return dict(found, target=address) if address else found


def identity_with(device, old):
    # type: (Any, Dict[Text, Any]) -> Dict[Text, Any]
    """With the channels and parameters as they were last read."""
    found = dict(identity(device), channels=old.get("channels", []))
    return dict(found, parameters=old["parameters"]) if "parameters" in old else found


def target(controller):
    # type: (Any) -> Text
    try:
        node = text(controller.get_address() or "")
        ip = node and getattr(controller.get_device_communication_settings(), "scanned_ip_address_and_port", "")
    except Exception:  # A device at the root that is no controller.
        return ""
    return "{0} ({1})".format(ip, node) if ip else node


def _read(device):
    # type: (Any) -> Iterator[Optional[Dict[Text, Any]]]
    """Channels are not in the tree: they are parameters, of a connector or of the device itself."""
    channels, parameters = Listing(), Listing()
    for group in [connector.host_parameters for connector in device.connectors] + [device.device_parameters]:
        for parameter in group or ():
            direction = _DIRECTIONS.get(text(parameter.channel_type))
            for _ in _add_channels(channels, parameter, direction) if direction else ():
                yield None
            if not direction:
                _add_settings(parameters, parameter)
            yield None
    found = dict(identity(device), channels=channels)
    yield dict(found, parameters=parameters) if parameters else found


def _add_channels(channels, parameter, direction):
    # type: (Listing, Any, Text) -> Iterator[None]
    elements = [(parameter, "")]
    while elements:
        element, prefix = elements.pop()
        name = prefix + text(element.visible_name)
        if element.is_mappable_io:
            mapping = element.io_mapping
            channel = {
                "name": name,
                "direction": direction,
                "type": type_of(element, not prefix),
                "address": text(mapping.manual_iec_address or ""),
                "variable": text(mapping.variable or ""),
                "comment": text(element.description or ""),
            }
            channels.add({key: value for key, value in channel.items() if value}, element)
        if element.has_sub_elements:
            elements += [(child, name + ".") for child in reversed(list(element))]
        yield None


def _add_settings(parameters, parameter):
    # type: (Listing, Any) -> None
    try:
        name = text(parameter.visible_name)
        if not parameter.has_sub_elements:
            parameters.add({"name": name, "value": text(parameter.value)}, parameter)
        elif len(parameter) <= _MOST_PARTS:
            for part in [part for part in parameter if not part.has_sub_elements]:
                parameters.add({"name": name + "." + text(part.visible_name), "value": text(part.value)}, part)
    except Exception:  # Its description hides it from this user.
        return


def type_of(element, is_parameter):
    # type: (Any, bool) -> Text
    named = getattr(element, "iec_type" if is_parameter else "base_type", None)
    return text(named).split(":")[-1].upper() if named else _TYPES_BY_BITS.get(int(element.bit_size), "?")


def keyed(rows):
    # type: (List[Dict[Text, Any]]) -> List[Tuple[Tuple[Text, int], Dict[Text, Any]]]
    """By name and by which of its namesakes a row is, since the names need not differ."""
    counts = {}  # type: Dict[Text, int]
    found = []
    for row in rows:
        counts[row["name"]] = counts.get(row["name"], 0) + 1
        found.append(((row["name"], counts[row["name"]]), row))
    return found


def set_value(element, value):
    # type: (Any, Text) -> None
    try:
        element.value = value
    except Exception:  # The first write after opening can raise and take effect all the same.
        if text(element.value) != value:
            raise


def _differences(listing, wanted, key):
    # type: (Listing, List[Dict[Text, Any]], Text) -> List[Tuple[Any, Text]]
    values = {name: row.get(key, "") for name, row in keyed(wanted)}
    rows = zip(keyed(listing), listing.elements) if listing else ()
    return [
        (element, values[name])
        for (name, row), element in rows
        if values.get(name, row.get(key, "")) != row.get(key, "")
    ]


def _is_other_device(a, b):
    # type: (Dict[Text, Any], Dict[Text, Any]) -> bool
    return any(a[key] != b[key] for key in ("type", "id", "version"))


def _write(ide, device, old, new):
    # type: (Ide, Any, Dict[Text, Any], Dict[Text, Any]) -> None
    """Leaves alone what `new` does not list, and never writes `target`: that takes an approval."""
    if _is_other_device(old, new) or old["enabled"] != new["enabled"]:
        require_logged_out(ide, device)
    if _is_other_device(old, new):
        device.update(new["type"], new["id"], new["version"])
        old = DEVICE.value(device)
    if old["enabled"] != new["enabled"]:
        (device.enable if new["enabled"] else device.disable)()
    for element, value in _differences(old.get("parameters", []), new.get("parameters", []), "value"):
        set_value(element, value)
    for element, variable in _differences(old["channels"], new["channels"], "variable"):
        element.io_mapping.variable = variable


def _same(wanted, actual):
    # type: (Dict[Text, Any], Dict[Text, Any]) -> bool
    def holds(part, key):
        # type: (Text, Text) -> bool
        found = {name: row.get(key) for name, row in keyed(actual.get(part, []))}
        return all(found.get(name) == row.get(key) for name, row in keyed(wanted.get(part, [])))

    alike = not _is_other_device(wanted, actual) and wanted["enabled"] == actual["enabled"]
    return alike and holds("channels", "variable") and holds("parameters", "value")


DEVICE = Field("device", ["device"], _read, _write, _same)
