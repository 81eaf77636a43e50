"""Project information, and which controller the project addresses."""

from __future__ import unicode_literals

from ..errors import BridgeError, text
from ..model.devices import target
from ..model.edit import not_applied, require_logged_out
from ..model.mirror import mirror_of
from ..registry import ACTUATE, READ, operation

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Text, Tuple

    from ..ide import Ide


@operation("config.info", READ)
def info(ide):
    # type: (Ide) -> Dict[Text, Any]
    project = ide.project
    found = {"path": ide.project_path, "unsaved": bool(project.dirty)}  # type: Dict[Text, Any]
    if project.has_project_info:  # Asking for it would create it.
        details = project.get_project_info()
        for key in ("title", "version", "company", "author", "description"):
            found[key] = text(getattr(details, key, None) or "")
    return found


def _ask_for_address(ide, id, address, port=None):
    # type: (Ide, Text, Text, Optional[int]) -> Tuple[Text, List[Text]]
    device = mirror_of(ide).node(id)
    require_logged_out(ide, device)
    gateway, was, wanted = _gateway(ide, device), target(device), _with_port(address, port)
    return "Address another controller", [
        "{0}: {1} \u2192 {2}, through {3}".format(device.get_name(), was or "no address", wanted, gateway.name),
        "Every later login and download goes to that controller. revert does not undo this.",
    ]


@operation("config.set_address", ACTUATE, asks=_ask_for_address)
def set_address(ide, id, address, port=None):
    # type: (Ide, Text, Text, Optional[int]) -> Dict[Text, Any]
    """With a port, `address` is an IP address; without, a gateway's node address."""
    device = mirror_of(ide).node(id)
    gateway, was = _gateway(ide, device), target(device)
    if port:
        device.set_gateway_and_ip_address(gateway, address, port)
    else:
        device.set_gateway_and_address(gateway, address)
    now = target(device)
    shown = now.split(" ")[0].lower()
    # Where the IDE keeps only the node address, all that can be seen of a new IP address is that this has changed.
    if not (shown == _with_port(address, port).lower() or (port and ":" not in shown and now not in ("", was))):
        raise not_applied("{0} addresses {1}".format(device.get_name(), now or "nothing"))
    return {"was": was, "now": now}


def _with_port(address, port):
    # type: (Text, Optional[int]) -> Text
    return "{0}:{1}".format(address, port) if port else address


def _gateway(ide, device):
    # type: (Ide, Any) -> Any
    ide.host.scripts.restore()
    gateways = list(ide.host.online.gateways)
    current = text(device.get_gateway()).lower()
    found = [gateway for gateway in gateways if text(gateway.guid).lower() == current] or gateways
    if len(found) != 1:
        message = "{0} has no gateway, and this PC has {1}.".format(device.get_name(), len(found))
        raise BridgeError(
            "no_gateway", message, "Choose one in the IDE, under the controller's Communication Settings."
        )
    return found[0]
