"""Enums as scripts see them."""

MYPY = False
if MYPY:
    from typing import Any, Dict


class EnumValue(object):
    """Like a .NET enum: it converts to an int, but is none, and prints as its member's name."""

    members = {}  # type: Dict[str, int]

    def __init__(self, value):
        # type: (int) -> None
        self.value__ = value

    def __int__(self):
        # type: () -> int
        return self.value__

    def __bool__(self):
        # type: () -> bool
        return self.value__ != 0

    __nonzero__ = __bool__

    def __eq__(self, other):
        # type: (Any) -> bool
        return type(other) is type(self) and int(other) == self.value__

    def __ne__(self, other):
        # type: (Any) -> bool
        return not self == other

    def __hash__(self):
        # type: () -> int
        return self.value__

    def __or__(self, other):
        # type: (EnumValue) -> EnumValue
        return type(self)(self.value__ | other.value__)

    def __and__(self, other):
        # type: (EnumValue) -> EnumValue
        return type(self)(self.value__ & other.value__)

    def __repr__(self):
        # type: () -> str
        members = sorted(self.members.items(), key=lambda member: member[1])
        exact = [name for name, value in members if value == self.value__]
        flags = [name for name, value in members if value > 0 and value & self.value__ == value]
        return str(", ".join(exact or flags) or self.value__)

    ToString = __repr__


def enum_type(name, members):
    # type: (str, Dict[str, int]) -> Any
    kind = type(str(name), (EnumValue,), {"members": members})
    for member, value in members.items():
        setattr(kind, member, kind(value))
    return kind
