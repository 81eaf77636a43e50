"""The steps that change, move, rename, exclude and delete an object."""
from __future__ import unicode_literals

from ..errors import BridgeError, text
from . import kinds
from .edit import Backup, not_applied, step
from .exclusion import can_have_flag, has_flag, require_no_twin
from .fields import FIELDS

MYPY = False
if MYPY:
    from typing import Any, Dict, Text

    from .edit import Edit
    from .fields import Field


@step("update")
def update(edit, id, fields):
    # type: (Edit, Text, Dict[Text, Any]) -> None
    for name in sorted(fields):
        _update_field(edit, id, FIELDS[name], fields[name])


def _update_field(edit, id, field, value):
    # type: (Edit, Text, Field, Any) -> None
    old = field.value(edit.node(id))
    if old is None and not value:  # An interface's members have no such part.
        return
    if old is None:
        raise BridgeError("no_such_part", "{0} has no {1}.".format(edit.ide.path_of(edit.node(id)), field.name))
    if old == value:
        return
    backup = Backup(edit, edit.node(id)) if field.fragile else None

    def write(wanted, now):
        # type: (Any, Any) -> None
        node = edit.node(id)
        if now != wanted:
            replacement = field.write(edit.ide, node, now, wanted)
            if replacement is not None:
                node = edit.replace(id, replacement)
            if not field.same(wanted, field.value(node)):
                raise not_applied("the {0} of {1} is not as written".format(field.name, edit.ide.path_of(node)))

    def undo():
        # type: () -> None
        try:
            write(old, field.value(edit.node(id)))
        except Exception:
            if backup is None:
                raise
            backup.restore()

    edit.on_failure(undo)
    write(value, old)


@step("move")
def move(edit, id, parent):
    # type: (Edit, Text, Text) -> None
    def move_to(place):
        # type: (Text) -> None
        node, target = edit.node(id), edit.node(place)
        guid = kinds.guid_of(target) if place else ""  # Two handles of the project need not be equal.
        if edit.place_of(node) != guid:
            node.move(target)
            if edit.place_of(node) != guid:
                raise not_applied("{0} has not moved".format(edit.ide.path_of(node)))

    origin = edit.place_of(edit.node(id))
    edit.on_failure(lambda: move_to(origin))
    move_to(parent)


@step("rename")
def rename(edit, id, name):
    # type: (Edit, Text, Text) -> None
    def rename_to(wanted):
        # type: (Text) -> None
        node = edit.node(id)
        if text(node.get_name()) != wanted:
            node.rename(wanted)
            if text(node.get_name()) != wanted:
                raise not_applied("{0} has kept its name".format(edit.ide.path_of(node)))

    node = edit.node(id)
    old_name, declaration = text(node.get_name()), FIELDS["declaration"].value(node)

    def undo():
        # type: () -> None
        rename_to(old_name)
        if FIELDS["declaration"].value(edit.node(id)) != declaration:  # The IDE may have rewritten the header.
            FIELDS["declaration"].write(edit.ide, edit.node(id), None, declaration)

    edit.on_failure(undo)
    rename_to(name)


@step("exclude")
def exclude(edit, id, excluded):
    # type: (Edit, Text, bool) -> None
    def set_to(wanted):
        # type: (bool) -> None
        node = edit.node(id)
        if has_flag(node) == wanted:
            return
        if not can_have_flag(node):
            message = "No script can exclude {0} from the build.".format(edit.ide.path_of(node))
            raise BridgeError("unsupported", message, "Make this change in the IDE.")
        node.build_properties.exclude_from_build = wanted
        if has_flag(node) != wanted:
            raise not_applied("Exclude from build is not as written for {0}".format(edit.ide.path_of(node)))

    old = has_flag(edit.node(id))
    edit.on_failure(lambda: set_to(old))
    set_to(excluded)


@step("delete", needs_logout=True)
def delete(edit, id):
    # type: (Edit, Text) -> None
    _delete(edit, edit.node(id))


def _delete(edit, node):
    # type: (Edit, Any) -> None
    guid, name, parent = kinds.guid_of(node), text(node.get_name()), edit.place_of(node)
    kind = kinds.kind_of(node)

    def remains():
        # type: () -> bool
        return any(kinds.guid_of(other) == guid for other in kinds.children_named(edit.mirror.node(parent), name))

    def undo():
        # type: () -> None
        if not remains():
            if kind in kinds.TOP_LEVEL_CODE:
                require_no_twin(edit.mirror.node(parent), name)
            backup.restore()

    if kind == "folder":  # No report says that a folder's native export holds what is in it.
        for child in list(node.get_children(False)):
            _delete(edit, child)
    backup = Backup(edit, node)
    edit.on_failure(undo)
    node.remove()
    if remains():
        raise not_applied("{0} is still there".format(name))
    edit.removed.update(backup.guids)
