"""One proxy for every scripting object. The members themselves are written in TypeScript."""

import collections
import numbers
import threading
import traceback

import System

from virtual_host.enums import EnumValue, enum_type

MYPY = False
if MYPY:
    from typing import Any, Callable, Deque, Dict, FrozenSet, List, Tuple

    from virtual_host.channel import Channel

_PLAIN = frozenset([type(None), bool, int, float, str, type(b"".decode())])
# What IronPython makes of the .NET exceptions.
_ERRORS = {kind.__name__: kind for kind in (AttributeError, IndexError, KeyError, SystemError, TypeError, ValueError)}
_ERRORS["IOError"] = IOError


class Proxy(object):
    """As with the IDE's tree objects, `dir()` does not list the members."""

    __slots__ = ("_fixed", "_handle", "_identity")
    _link = None  # type: Link  # type: ignore[assignment]
    _methods = frozenset()  # type: FrozenSet[str]
    _shared = {}  # type: Dict[str, Any]

    def __init__(self, handle, identity, fixed):
        # type: (int, Any, Dict[str, Any]) -> None
        object.__setattr__(self, "_handle", handle)
        object.__setattr__(self, "_identity", identity)
        object.__setattr__(self, "_fixed", fixed)

    def __getattr__(self, name):
        # type: (str) -> Any
        if name in self._methods:
            # Not functools.partial, which on IronPython cannot be called with None alone.
            return lambda *args, **keywords: _call(self, name, *args, **keywords)
        for known in (self._fixed, self._shared):
            if name in known:
                self._link.enter()
                return self._link.decode(known[name])
        if name.startswith("_"):
            raise AttributeError(name)
        return self._link.request("get", self._handle, name, [])

    def GetType(self):
        # type: () -> Any
        # Spelt out, or IronPython would answer with the proxy's own .NET type.
        return _call(self, "GetType")

    def __setattr__(self, name, value):
        # type: (str, Any) -> None
        self._link.request("set", self._handle, name, [value])

    def __eq__(self, other):
        # type: (Any) -> bool
        return isinstance(other, Proxy) and other._identity == self._identity

    def __ne__(self, other):
        # type: (Any) -> bool
        return not self == other

    def __hash__(self):
        # type: () -> int
        return hash(self._identity)

    def __del__(self):
        # type: () -> None
        self._link.released.append(self._handle)


def _call(proxy, member, *args, **keywords):
    # type: (Proxy, str, *Any, **Any) -> Any
    return proxy._link.request("call", proxy._handle, member, list(args), keywords)


def _special(name):
    # type: (str) -> Any
    if name == "__iter__":
        return lambda self: iter(_call(self, name))
    if name == "__exit__":
        return lambda self, *error: _call(self, name)
    return lambda self, *args: _call(self, name, *args)


class Link(object):
    """Carries a script's calls to the IDE, and the IDE's callbacks to the script, nested to any depth."""

    def __init__(self, channel, host, on_call):
        # type: (Channel, Any, Callable[[], None]) -> None
        self._channel = channel
        self._on_call = on_call
        self._ui_thread = threading.current_thread()
        self._lent = {0: host}  # What the IDE can call back, by index.
        # A callback takes the place of the last one that the same member was given, or each would stay for ever.
        self._places = {}  # type: Dict[Tuple[str, int], int]
        self._next_place = ("", 0)
        self._shapes = {}  # type: Dict[int, Any]
        self.enums = {}  # type: Dict[str, Any]
        self.released = collections.deque()  # type: Deque[int]

    def enter(self):
        # type: () -> None
        if threading.current_thread() is not self._ui_thread:
            raise SystemError("Cross-thread operation not valid: scripting objects belong to the UI thread.")
        self._on_call()

    def request(self, verb, handle, member, args, keywords=None):
        # type: (str, int, str, List[Any], Any) -> Any
        self.enter()
        self._next_place = (member, 0)
        released = [self.released.popleft() for _ in range(len(self.released))]
        named = {name: self.encode(value) for name, value in keywords.items()} if keywords else None
        self._channel.send([verb, handle, member, self.encode(args), named, released])
        while True:
            reply = self._channel.receive()
            if reply[0] == "value":
                return self.decode(reply[1])
            if reply[0] == "error":
                error = _ERRORS.get(reply[1], Exception)(reply[2])
                vars(error).update(reply[3])
                raise error
            self._channel.send(self._call_back(*reply[1:]))

    def _call_back(self, index, member, args):
        # type: (int, Any, List[Any]) -> List[Any]
        try:
            target = getattr(self._lent[index], member) if member else self._lent[index]
            result = target(*self.decode(args)) if callable(target) else target
            return ["return", self.encode(result)]
        except Exception:
            return ["raise", traceback.format_exc()]

    def encode(self, value):
        # type: (Any) -> Any
        if type(value) in _PLAIN:
            return value
        if isinstance(value, Proxy):
            return {"object": value._handle}
        if isinstance(value, EnumValue):
            return {"enum": type(value).__name__, "value": int(value)}
        if isinstance(value, System.Guid):
            return {"guid": str(value)}
        if isinstance(value, (numbers.Integral, System.Enum)) or hasattr(value, "__int__"):
            return int(value)
        if hasattr(value, "__iter__"):
            return [self.encode(item) for item in value]
        member, position = self._next_place
        index = self._places.setdefault((member, position), len(self._lent))
        self._lent[index], self._next_place = value, (member, position + 1)
        return {"callback": index}

    def decode(self, value):
        # type: (Any) -> Any
        if type(value) is list:
            return [self.decode(item) for item in value]
        if type(value) is not dict:
            return value
        if "object" in value:
            if "methods" in value:
                self._shapes[value["shape"]] = self._shape(value["name"], value["methods"], value["shared"])
            return self._shapes[value["shape"]](value["object"], value["identity"], value.get("fixed", ()))
        if "guid" in value:
            return System.Guid(value["guid"])
        if "members" in value:
            return self.enums.setdefault(value["enum"], enum_type(value["enum"], value["members"]))
        if "enum" in value:
            return self.enums[value["enum"]](value["value"])
        if "tuple" in value:
            return tuple(self.decode(value["tuple"]))
        return getattr(System, value["number"])(value["value"])

    def _shape(self, name, methods, shared):
        # type: (str, List[str], Dict[str, Any]) -> Any
        # Python looks for special methods on the class alone.
        members = {str(method): _special(method) for method in methods if method.startswith("__")}
        members.update(__slots__=(), _link=self, _methods=frozenset(methods), _shared=shared)
        return type(str(name), (Proxy,), members)
