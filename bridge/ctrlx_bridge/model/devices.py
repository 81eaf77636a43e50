"""A device and its I/O channels, in the shape of `Device` in server/iec/model.ts."""
from __future__ import unicode_literals

from ..errors import text
from .fields import Field

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional, Text, Tuple

    from ..ide import Ide

_DIRECTIONS = {"Input": "input", "Output": "output", "OutputReadOnly": "output"}
_TYPES_BY_BITS = {1: "BOOL", 8: "BYTE", 16: "WORD", 32: "DWORD", 64: "LWORD"}


def identity(device):
    # type: (Any) -> Dict[Text, Any]
    known = device.get_device_identification()
    return {
        "type": int(known.type),
        "id": text(known.id),
        "version": text(known.version),
        "enabled": bool(device.is_enabled()),
    }


def _channels(device):
    # type: (Any) -> Iterator[Optional[Tuple[Dict[Text, Any], Any]]]
    """Each channel with its mapping, and None after every parameter. Channels are not in the tree."""
    groups = [connector.host_parameters for connector in device.connectors] + [device.device_parameters]
    for parameter in (parameter for group in groups for parameter in group or ()):
        direction = _DIRECTIONS.get(text(parameter.channel_type))
        elements = [(parameter, "")] if direction else []
        while elements:
            element, prefix = elements.pop()
            name = prefix + text(element.visible_name)
            if element.is_mappable_io:
                mapping = element.io_mapping
                channel = {
                    "name": name,
                    "direction": direction,
                    "type": _type_of(element, not prefix),
                    "address": text(mapping.manual_iec_address or ""),
                    "variable": text(mapping.variable or ""),
                    "comment": text(element.description or ""),
                }
                yield {key: value for key, value in channel.items() if value}, mapping
            if element.has_sub_elements:
                elements += [(child, name + ".") for child in reversed(list(element))]
        yield None


def _type_of(element, is_parameter):
    # type: (Any, bool) -> Text
    named = getattr(element, "iec_type" if is_parameter else "base_type", None)
    return text(named).split(":")[-1].upper() if named else _TYPES_BY_BITS.get(int(element.bit_size), "?")


def _read(device):
    # type: (Any) -> Iterator[Optional[Dict[Text, Any]]]
    channels = []
    for found in _channels(device):
        if found:
            channels.append(found[0])
        yield None
    yield dict(identity(device), channels=channels)


def _write(ide, device, old, new):
    # type: (Ide, Any, Dict[Text, Any], Dict[Text, Any]) -> None
    if old["enabled"] != new["enabled"]:
        (device.enable if new["enabled"] else device.disable)()
    if _mapped(old) != _mapped(new):
        # By position, because the names of a device's channels need not differ.
        for (channel, mapping), wanted in zip(filter(None, _channels(device)), new["channels"]):
            if channel["name"] == wanted["name"] and channel.get("variable") != wanted.get("variable"):
                mapping.variable = wanted.get("variable", "")


def _mapped(device):
    # type: (Dict[Text, Any]) -> List[Tuple[Text, Text]]
    return [(channel["name"], channel["variable"]) for channel in device["channels"] if channel.get("variable")]


def _same(a, b):
    # type: (Dict[Text, Any], Dict[Text, Any]) -> bool
    return all(a[key] == b[key] for key in ("type", "id", "version", "enabled")) and _mapped(a) == _mapped(b)


Field("device", ["device"], _read, _write, _same)
