"""Stands in for `clr` and the core of .NET on an interpreter that has neither."""

import uuid

from virtual_host.enums import EnumValue, enum_type

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Tuple


class Value(object):
    """Like a .NET struct, it is no str or int, so `json` refuses it."""

    def __init__(self, value):
        # type: (Any) -> None
        self._value = value

    def __eq__(self, other):
        # type: (Any) -> bool
        return type(other) is type(self) and bool(other._value == self._value)

    def __ne__(self, other):
        # type: (Any) -> bool
        return not self == other

    def __hash__(self):
        # type: () -> int
        return hash(self._value)

    def __repr__(self):
        # type: () -> str
        return str(self._value)

    ToString = __repr__


class Guid(Value):
    Empty = None  # type: Any

    def __init__(self, text):
        # type: (str) -> None
        self._value = text.lower() if len(text) == 36 else str(uuid.UUID(text))

    @staticmethod
    def NewGuid():
        # type: () -> Guid
        return Guid(str(uuid.uuid4()))


Guid.Empty = Guid("0" * 32)


class Number(Value):
    def __int__(self):
        # type: () -> int
        return int(self._value)

    def __eq__(self, other):
        # type: (Any) -> bool
        return bool(self._value == getattr(other, "_value", other))

    __hash__ = Value.__hash__
    __index__ = __int__


class Generic(object):
    """`Action(f)`, `Action[T](f)` and `Array[T](items)` alike."""

    def __init__(self, make):
        # type: (Callable[[Any], Any]) -> None
        self._make = make

    def __getitem__(self, _types):
        # type: (Any) -> Generic
        return self

    def __call__(self, value):
        # type: (Any) -> Any
        return self._make(value)


class Domain(object):
    def __init__(self):
        # type: () -> None
        data = {}  # type: Dict[str, Any]
        self.CurrentDomain = self
        self.GetData = data.get
        self.SetData = data.__setitem__


_DELEGATE = Generic(lambda function: function)

MODULES = [
    ("clr", {"stand_in": True, "AddReference": lambda _name: None}),
    (
        "System",
        {
            "Action": _DELEGATE,
            "AppDomain": Domain(),
            "Array": Generic(list),
            "Enum": EnumValue,
            "Func": _DELEGATE,
            "Guid": Guid,
            "Int64": type("Int64", (Number,), {}),
            "Object": object,
            "String": str,
            "UInt32": type("UInt32", (Number,), {}),
        },
    ),
    (
        "System.Reflection",
        {"BindingFlags": enum_type("BindingFlags", {"Instance": 4, "Static": 8, "Public": 16, "NonPublic": 32})},
    ),
]  # type: List[Tuple[str, Dict[str, Any]]]
