"""One edit of many objects: its steps, and how to take each of them back."""
from __future__ import unicode_literals

from ..controller import outermost_device
from ..errors import BridgeError, message_of, text
from ..log import log
from . import kinds
from .exports import export_native, import_native

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Set, Text, Tuple, TypeVar

    from ..ide import Ide
    from .mirror import Mirror

    Function = TypeVar("Function", bound=Callable[..., None])

STEPS = {}  # type: Dict[Text, Callable[..., None]]
NEED_LOGOUT = set()  # type: Set[Text]


def step(kind, needs_logout=False):
    # type: (Text, bool) -> Callable[[Function], Function]
    """Registers a function `(edit, **arguments)`. It calls `edit.on_failure` before each change, and reads the
    change back. `needs_logout` marks a step that the IDE would refuse, or refuse to undo, while logged in."""

    def register(apply):
        # type: (Function) -> Function
        STEPS[kind] = apply
        if needs_logout:
            NEED_LOGOUT.add(kind)
        return apply

    return register


def not_applied(what):
    # type: (Text) -> BridgeError
    message = "The IDE reported no error, but {0}.".format(what)
    return BridgeError("not_applied", message, "Make this change in the IDE.")


def check_logged_out(ide, applications):
    # type: (Ide, List[Text]) -> None
    for path in applications:
        try:
            logged_in = ide.online(path).logged_in
        except Exception as error:  # The IDE will refuse by itself if it has to, and the edit is then undone.
            log.info("Cannot tell whether the IDE is logged in: %s", message_of(error))
            continue
        if logged_in:
            message = "The IDE makes no such change while it is logged in to {0}. Nothing was changed."
            raise BridgeError("logged_in", message.format(path), "Call logout first. The controller keeps running.")


def require_logged_out(ide, node):
    # type: (Ide, Any) -> None
    """Of every application on the controller that holds `node`."""
    device = outermost_device(node)
    start = "" if device is None else ide.path_of(device) + "/"
    check_logged_out(ide, [path for path, _ in ide.applications() if path.startswith(start)])


class Edit(object):
    """Steps name objects by the ids of the plan. Look them up anew each time: an import replaces the handle."""

    def __init__(self, ide, mirror):
        # type: (Ide, Mirror) -> None
        self.ide = ide
        self.mirror = mirror
        self.ids = {}  # type: Dict[Text, Text]
        self.added = []  # type: List[Text]
        self.removed = set()  # type: Set[Text]
        self.only_mapped = set()  # type: Set[Text]
        self.notes = []  # type: List[Text]
        self._undo = []  # type: List[Callable[[], None]]

    def node(self, id):
        # type: (Text) -> Any
        return self.mirror.node(self.ids.get(id, id))

    def bind(self, id, node):
        # type: (Text, Any) -> None
        """From now on `id` means this object."""
        guid, previous = kinds.guid_of(node), self.ids.get(id, id)
        self.on_failure(lambda: self.ids.update({id: previous}))
        self.ids[id] = guid
        self.mirror.nodes[guid] = node
        self.removed.discard(guid)

    def replace(self, id, node):
        # type: (Text, Any) -> Any
        """The object has been deleted and imported again, perhaps with another GUID."""
        previous, guid = self.ids.get(id, id), kinds.guid_of(node)
        self.mirror.nodes[previous] = self.mirror.nodes[guid] = node
        if guid != previous:
            self.ids[id] = guid
            self.removed.add(previous)
        return node

    def on_failure(self, undo):
        # type: (Callable[[], None]) -> None
        """`undo` must also be right if the change that follows did not happen."""
        self._undo.append(undo)

    def roll_back(self):
        # type: () -> List[Text]
        """Returns what could not be undone."""
        failures = []
        while self._undo:
            try:
                self._undo.pop()()
            except (Exception, KeyboardInterrupt) as error:
                failures.append(message_of(error))
        return failures

    def place_of(self, node):
        # type: (Any) -> Text
        """An id for the object's parent."""
        parent = node.parent
        if parent.is_root:
            return ""
        guid = kinds.guid_of(parent)
        self.mirror.nodes[guid] = parent
        return guid


class Backup(object):
    """An object with all below it, as the IDE's own lossless export."""

    def __init__(self, edit, node):
        # type: (Edit, Any) -> None
        self._edit = edit
        self._parent = edit.place_of(node)
        self._data = export_native(node)
        self._layout = _layout(node, self._parent)
        self._slot = _devices(node.parent).index(self._layout[0][0]) if self._layout[0][3] == "device" else None
        self.guids = [guid for guid, _, _, _ in self._layout]

    def present(self):
        # type: () -> Optional[Any]
        """What now stands in the object's place."""
        _, _, name, kind = self._layout[0]
        namesakes = kinds.children_named(self._edit.mirror.node(self._parent), name)
        return next((node for node in namesakes if kinds.kind_of(node) == kind), None)

    def restore(self):
        # type: () -> None
        mirror = self._edit.mirror
        usurper = self.present()
        if usurper is not None:  # An import over it would stop on a dialog.
            usurper.remove()
        import_native(mirror.node(self._parent), self._data)
        for guid, parent, name, kind in self._layout:
            if kind == "folder" and not kinds.children_named(mirror.node(parent), name):
                mirror.node(parent).create_folder(name)
            mirror.nodes[guid] = kinds.child_named(mirror.node(parent), name, kind)
        if self._slot is not None and self._parent:
            put_on_bus(mirror.node(self.guids[0]), self._slot)


def put_on_bus(device, slot):
    # type: (Any, int) -> None
    """An import puts a device last, but its place on the bus decides which terminal it stands for."""
    parent, guid = device.parent, kinds.guid_of(device)
    others = [other for other in _devices(parent) if other != guid]
    if slot >= len(others) or _devices(parent)[slot] == guid:
        return
    device.move(parent, [kinds.guid_of(child) for child in parent.get_children(False)].index(others[slot]))
    if _devices(parent)[slot] != guid:
        raise not_applied("{0} is not back in its place on the bus".format(device.get_name()))


def _devices(parent):
    # type: (Any) -> List[Text]
    return [kinds.guid_of(child) for child in parent.get_children(False) if kinds.kind_of(child) == "device"]


def _layout(node, parent):
    # type: (Any, Text) -> List[Tuple[Text, Text, Text, Text]]
    guid, kind = kinds.guid_of(node), kinds.kind_of(node)
    layout = [(guid, parent, text(node.get_name()), kind)]
    for child in () if kind in kinds.LEAVES else node.get_children(False):
        layout += _layout(child, guid)
    return layout
