"""JSON lines to and from the Node process that holds the IDE's state."""

import json
import os
import re
import socket
import sys
import threading

MYPY = False
if MYPY:
    from typing import Any, List, Text

_NOT_ASCII = re.compile("[^\x00-\x7f]+")
# IronPython's json cannot escape U+0080 to U+00FF, so there we escape afterwards.
_IRON = sys.platform == "cli"
_encode = json.JSONEncoder(ensure_ascii=not _IRON, separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().raw_decode


def _escape(match):
    # type: (Any) -> str
    return "".join("\\u{0:04x}".format(ord(unit)) for unit in match.group())


class Channel(object):
    def __init__(self, port, greeting):
        # type: (int, str) -> None
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
        self._socket.connect(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._sending = threading.Lock()
        self._rest = ""  # type: Text
        self.send(greeting)
        self.receive()

    def send(self, message):
        # type: (Any) -> None
        line = _encode(message) + "\n"
        if _IRON:
            line = _NOT_ASCII.sub(_escape, line)
        with self._sending:
            self._socket.sendall(line.encode("ascii"))

    def receive(self):
        # type: () -> Any
        parts = [self._rest]  # type: List[Text]
        while "\n" not in parts[-1]:
            try:
                # IronPython allocates all that is asked for, and most replies are short.
                chunk = self._socket.recv(1 << 16 if parts[-1] else 1 << 11)
            except socket.error:
                chunk = b""
            if not chunk:
                os._exit(0)  # The IDE's state is gone.
            parts.append(chunk.decode("ascii"))
        line, _, self._rest = "".join(parts).partition("\n")
        return _decode(line)[0]
