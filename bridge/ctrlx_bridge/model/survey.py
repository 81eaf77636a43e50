"""Reads objects into the mirror. The methods are generators, which yield wherever they may be interrupted."""
from __future__ import unicode_literals

import re
from types import GeneratorType

from ..errors import message_of, text
from . import devices, kinds
from .exclusion import exclusion_of
from .exports import export_xml
from .fields import FIELDS, FIELDS_OF_KIND
from .mirror import hash_of
from .spellings import Spellings

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, Iterator, List, Optional, Sequence, Set, Text, Tuple

    from .mirror import Mirror, Row

RARE = 2
_READ_ALONE = kinds.TOP_LEVEL_CODE + ("method", "action", "transition")
# By `only`: the kinds whose name is checked, and those whose declaration and exclusion are too.
_CHECKED = {
    "frame": ((), ()),
    "lists": (kinds.LISTS, kinds.LISTS),
    "values": (kinds.TOP_LEVEL_CODE, kinds.LISTS + ("dut",)),
    "declarations": (kinds.TOP_LEVEL_CODE, kinds.TOP_LEVEL_CODE),
}  # type: Dict[Optional[Text], Tuple[Sequence[Text], Sequence[Text]]]
_EXPORT_TIMES = re.compile(r'((?:creation|modification)DateTime=)"[^"]*"')


class Survey(object):
    """One round of reading. It reads no object twice.

    A brief one takes the text of known objects from the mirror, except for those that it is asked for.
    With `only`, a scan reads just the code that has moved, or that differs in what `_CHECKED` lists.
    """

    def __init__(self, mirror, brief=False, wanted=(), only=None):
        # type: (Mirror, bool, Iterable[Text], Optional[Text]) -> None
        self.read = set()  # type: Set[Text]
        self._mirror = mirror
        self._brief = brief
        self._only = only
        self._wanted = set(wanted)
        self._missed = []  # type: List[Text]
        self._spellings = Spellings(mirror)

    def everything(self, channels):
        # type: (bool) -> Iterator[None]
        for _ in self._below(self._mirror.project, "", channels, None):
            yield None
        for guid in self._missed:
            row = self._mirror.rows.get(guid)
            if row and guid not in self.read:
                # Between two slices it may have moved to a place that we had passed.
                for node in self._mirror.project.find(row["name"], True):
                    for _ in self.around(node, True) if _guid(node) == guid else ():
                        yield None
                if guid not in self.read:
                    self._mirror.drop(guid)
            yield None

    def named(self, queries):
        # type: (List[List[Text]]) -> Iterator[None]
        """Reads the objects that each list of names leads to, and forgets those that it used to."""
        mirror = self._mirror
        candidates, found = [], []  # type: List[Text], List[Any]
        placed = set()  # type: Set[Text]
        for names in queries:
            reached = [guid for guid in mirror.by_name.get(names[-1].lower(), ()) if self._is_reached(guid, names)]
            # A full path means that object, whatever namesakes there are.
            exact = [guid for guid in reached if len(names) > 1 and mirror.path(guid).count("/") == len(names) - 1]
            node = self._in_place(exact[0]) if len(exact) == 1 else None
            if node is None:
                for _ in self._spellings.learn():
                    yield None
                candidates += reached
                hits = self._find(names)
            else:
                hits = {exact[0]: node}
                placed.add(exact[0])
            self._wanted.update(hits)
            found += hits.items()
            yield None
        for guid, node in found:
            if guid in placed or self._in_place(guid) is not None:
                for _ in self._alone(guid, node):
                    yield None
                continue
            broken = None if guid else self._recognise(node, candidates)
            parent = mirror.rows[broken]["parent"] if broken in mirror.rows else None
            for _ in self.around(node) if parent is None else self._visit(node, parent, None, False, False, None):
                yield None
        for guid in candidates:
            if guid not in self.read:
                mirror.drop(guid)

    def _in_place(self, guid):
        # type: (Text) -> Any
        """In a brief survey, the code that is still at its known path. That spares reading the objects above it."""
        mirror = self._mirror
        if not self._brief or mirror.rows.get(guid, {}).get("kind") not in _READ_ALONE:
            return None
        node = mirror.project
        try:
            for name in mirror.path(guid).split("/"):
                (node,) = node.find(name, False)
        except Exception:  # Gone, one of several, or without its plug-in.
            return None
        return node if _guid(node) == guid else None

    def _alone(self, guid, node):
        # type: (Text, Any) -> Iterator[None]
        """Reads a POU without what is above it, or a member in text without the rest of its POU."""
        row = self._mirror.rows.get(guid)
        if guid in self.read:
            return
        if row and row["kind"] in kinds.TOP_LEVEL_CODE:
            for _ in self._whole(node, row["parent"], True):
                yield None
            return
        rows = []  # type: List[Row]
        for _ in self._visit(node, row["parent"], None, False, False, rows) if row else ():
            yield None
        if rows and "implementation" in rows[0]:
            self._mirror.store(rows[0])
            return
        self.read.discard(guid)
        for _ in self.around(node):
            yield None

    def _whole(self, node, parent, channels):
        # type: (Any, Text, bool) -> Iterator[None]
        """Reads a POU with its members, and forgets those that it has lost."""
        missed = len(self._missed)
        for _ in self._visit(node, parent, None, channels, True, None):
            yield None
        while len(self._missed) > missed:
            member = self._missed.pop()
            if member not in self.read:
                self._mirror.drop(member)

    def _find(self, names):
        # type: (List[Text]) -> Dict[Text, Any]
        known = [self._mirror.by_name.get(name.lower(), set()) for name in names]
        # Each search walks the tree, so skip the levels above the last name that is rare.
        start = max([level for level, guids in enumerate(known) if 0 < len(guids) <= RARE] or [0])
        found = {"": self._mirror.project}
        for name in names[start:]:
            spellings = self._spellings.of(name)
            hits = [hit for node in found.values() for spelling in spellings for hit in node.find(spelling, True)]
            found = {_guid(hit) or "": hit for hit in hits}
        return found

    def applications(self, found):
        # type: (List[Any]) -> Iterator[None]
        known = [row for row in self._mirror.rows.values() if row["kind"] == "application"]
        for node in found:
            for _ in self.around(node):
                yield None
        for _ in self.named([[row["name"]] for row in known if row["id"] not in self.read]):
            yield None

    def around(self, node, deep=False):
        # type: (Any, bool) -> Iterator[None]
        """Reads the object and those above it. Code is read as a whole POU, with all its members."""
        line, parent = [], ""
        try:
            while not node.is_root:
                guid = kinds.guid_of(node)
                if guid in self.read:
                    parent = guid
                    break
                if self._mirror.type_of(guid, node) == kinds.TASK_CALL:
                    return
                line.append((guid, node))
                node = node.parent
        except Exception:  # Deleted, or without its plug-in. A full scan tells which.
            return
        for guid, node in reversed(line):
            last = guid == line[0][0]
            if kinds.KINDS.get(self._mirror.type_of(guid, node)) in kinds.TOP_LEVEL_CODE:
                for _ in self._whole(node, parent, last):
                    yield None
                return
            for _ in self._visit(node, parent, None, last, deep and last, None):
                yield None
            parent = guid

    def _recognise(self, node, guids):
        # type: (Any, Iterable[Text]) -> Optional[Text]
        """An object that no longer tells its GUID may still equal the handle that we have of it."""
        try:
            return next((guid for guid in guids if self._mirror.nodes.get(guid) == node), None)
        except Exception:
            return None

    def _is_reached(self, guid, names):
        # type: (Text, List[Text]) -> bool
        rows = self._mirror.rows
        left = [name.lower() for name in names]
        if guid not in rows or rows[guid]["name"].lower() != left[-1]:
            return False
        while left and guid in rows:
            if rows[guid]["name"].lower() == left[-1]:
                left.pop()
            guid = rows[guid]["parent"]
        return not left

    def _below(self, node, guid, channels, unit):
        # type: (Any, Text, bool, Optional[List[Row]]) -> Iterator[None]
        place = {"position": 0, "devices": 0}
        for child in node.get_children(False):
            place["position"] += 1
            if self._only and unit is None and self._pass_by(child, guid):
                yield None
                continue
            for _ in self._visit(child, guid, place, channels, True, unit):
                yield None
        self._missed += [child for child in self._mirror.children.get(guid, ()) if child not in self.read]

    def _pass_by(self, node, parent):
        # type: (Any, Text) -> bool
        """Whether it is code of which the mirror has all that is asked for."""
        try:
            guid = kinds.guid_of(node)
            kind = kinds.KINDS.get(self._mirror.type_of(guid, node))
            row = self._mirror.rows.get(guid)
            if kind not in kinds.TOP_LEVEL_CODE or (row and (row["parent"], row["kind"]) != (parent, kind)):
                return False
            named, declared = _CHECKED[self._only]
            if kind in named and (not row or row["name"] != text(node.get_name())):
                return False
            if row and kind in declared:
                if row.get("declaration") != FIELDS["declaration"].read(node):
                    return False
                if row.get("excluded") != exclusion_of(node, kind):
                    return False
        except Exception:  # Reading it says what is wrong.
            return False
        if row:
            self.read.add(guid)
        return True

    def _visit(self, node, parent, place, channels, deep, unit):
        # type: (Any, Text, Optional[Dict[Text, int]], bool, bool, Optional[List[Row]]) -> Iterator[None]
        """`unit` collects the rows of one POU, whose graphical bodies come from one export."""
        mirror = self._mirror
        guid = _guid(node) or self._recognise(node, mirror.children.get(parent, ()))
        guid = guid or "{0}#{1}".format(parent, place and place["position"])
        old = mirror.rows.get(guid, {})
        row = {"id": guid, "parent": parent, "name": old.get("name", "(unreadable)")}  # type: Row
        members = unit
        self.read.add(guid)
        mirror.nodes[guid] = node
        try:
            row["name"] = text(node.get_name())
            type_guid = mirror.type_of(guid, node)
            kind = row["kind"] = kinds.KINDS.get(type_guid, "other")
            if kind == "device":
                row["index"] = place["devices"] if place else old.get("index", 0)
                if place:
                    place["devices"] += 1
            wanted = guid in self._wanted or (kind == "accessor" and parent in self._wanted)
            known = self._brief and not wanted and all(old.get(key) == row[key] for key in row)
            excluded = exclusion_of(node, kind)
            if excluded:
                row["excluded"] = excluded
            for field in FIELDS_OF_KIND.get(kind, ()):
                # The outline of a project shows which devices are disabled.
                if known and (isinstance(old.get(field.name), text) or (field.name == "device" and not deep)):
                    value = old[field.name]
                elif field.name == "device" and not channels:
                    value = devices.identity_with(node, old.get("device", {}))
                else:
                    value = field.read(node)
                if isinstance(value, GeneratorType):
                    for step in value:
                        value = step
                        yield None
                if value is not None:
                    row[field.name] = value
            if kind in kinds.WITH_BODY and "implementation" not in row and type_guid not in kinds.BODILESS:
                row["drawn"] = "?"
            members = [] if unit is None and kind in kinds.TOP_LEVEL_CODE else unit
            if members is None:
                mirror.store(row)
            if deep and kind not in kinds.LEAVES:
                for _ in self._below(node, guid, channels, members):
                    yield None
        except Exception as error:  # One object without its plug-in must not hide the others.
            problem = "It cannot be read: " + message_of(error)
            row = {"id": guid, "parent": parent, "name": row["name"], "kind": "other", "problem": problem}
            self._missed += mirror.children.get(guid, ())

        if unit is not None:
            unit.append(row)
        else:
            rows = [row] + (members or [])
            self._add_export(node, rows)
            for finished in rows:
                mirror.store(finished)
        yield None

    def _add_export(self, node, rows):
        # type: (Any, List[Row]) -> None
        drawn = [row for row in rows if "drawn" in row]
        if not drawn:
            return
        try:
            xml = export_xml(self._mirror.project, [node], True, False)
        except Exception as error:
            for row in drawn:
                del row["drawn"]
                row["problem"] = "Its graphical body cannot be exported: " + message_of(error)
            return
        rows[0]["xml"] = _EXPORT_TIMES.sub(r'\1"2000-01-01T00:00:00"', xml)
        for row in drawn:
            row["drawn"] = hash_of([rows[0]["xml"]])


def _guid(node):
    # type: (Any) -> Optional[Text]
    try:
        return kinds.guid_of(node)
    except Exception:
        return None
