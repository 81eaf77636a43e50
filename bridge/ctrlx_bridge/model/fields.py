"""The parts of an object that are read into a snapshot and written by an edit.

A field registered here is hashed, guarded, read back and rolled back with no further code.
"""
from __future__ import unicode_literals

import operator
from types import GeneratorType

from ..errors import BridgeError, text
from .kinds import WITH_BODY, WITH_DECLARATION

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Optional, Sequence, Text

    from ..ide import Ide

FIELDS = {}  # type: Dict[Text, Field]
FIELDS_OF_KIND = {}  # type: Dict[Text, List[Field]]


class Field(object):
    """`read(node)` returns the value, or None if the object has none. A long read is a generator that yields None
    where it may be interrupted, and then the value. `write(ide, node, old, new)` makes the object hold `new`, and
    `same(new, value)` says whether it does. Where writing `old` may fail to undo that, set `fragile`: the object
    is then put back from a native export. A `write` that has to replace the object returns the new one."""

    def __init__(
        self,
        name,  # type: Text
        kinds,  # type: Sequence[Text]
        read,  # type: Callable[[Any], Any]
        write,  # type: Callable[[Ide, Any, Any, Any], Any]
        same=operator.eq,  # type: Callable[[Any, Any], bool]
        fragile=False,  # type: bool
    ):
        # type: (...) -> None
        self.name = name
        self.read = read
        self.write = write
        self.same = same
        self.fragile = fragile
        FIELDS[name] = self
        for kind in kinds:
            FIELDS_OF_KIND.setdefault(kind, []).append(self)

    def value(self, node):
        # type: (Any) -> Any
        value = self.read(node)
        return list(value)[-1] if isinstance(value, GeneratorType) else value


def _text_of(document):
    # type: (Any) -> Optional[Text]
    return None if document is None else text(document.text or "").replace("\r\n", "\n")


def _read_declaration(node):
    # type: (Any) -> Optional[Text]
    return _text_of(getattr(node, "textual_declaration", None))


def _read_implementation(node):
    # type: (Any) -> Optional[Text]
    return _text_of(getattr(node, "textual_implementation", None))


def _write_declaration(ide, node, old, new):
    # type: (Ide, Any, Text, Text) -> None
    node.textual_declaration.replace(new)


def _write_implementation(ide, node, old, new):
    # type: (Ide, Any, Text, Text) -> None
    node.textual_implementation.replace(new)


def _read_defines(node):
    # type: (Any) -> Optional[Text]
    properties = getattr(node, "build_properties", None)
    if properties is None or not properties.compiler_defines_is_valid:
        return None
    return text(properties.compiler_defines or "").strip() or None


def _write_defines(ide, node, old, new):
    # type: (Ide, Any, Text, Text) -> None
    raise BridgeError("read_only", "No edit writes compiler defines.", "Set them in the application's properties.")


Field("defines", ["application"], _read_defines, _write_defines)
Field("declaration", WITH_DECLARATION, _read_declaration, _write_declaration)
Field("implementation", WITH_BODY, _read_implementation, _write_implementation)
