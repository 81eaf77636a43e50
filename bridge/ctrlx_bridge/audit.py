"""The audit log: one JSON line for each event, only ever appended to."""
from __future__ import unicode_literals

import io
import os
import threading
import time
from collections import deque

from . import wire
from .errors import BridgeError, message_of
from .log import log

MYPY = False
if MYPY:
    from typing import Any, Deque, Dict, Optional, Text

VERSION = 1
PAGE = 256 << 10
MAX_UNWRITTEN = 1000


class AuditLog(object):
    def __init__(self, path):
        # type: (Text) -> None
        self.path = path
        self._lock = threading.Lock()
        self._unwritten = deque(maxlen=MAX_UNWRITTEN)  # type: Deque[bytes]

    def append(self, fields, required=False):
        # type: (Dict[Text, Any], bool) -> None
        """An entry that cannot be written waits for the next. A `required` one, of what is yet to happen, raises."""
        entry = dict((key, value) for key, value in fields.items() if value)
        entry.update(version=VERSION, time=time.strftime(str("%Y-%m-%dT%H:%M:%SZ"), time.gmtime()))
        line = wire.encode(entry)
        with self._lock:
            try:
                while self._unwritten:
                    self._write(self._unwritten[0])
                    self._unwritten.popleft()
                self._write(line)
            except Exception as error:  # IronPython passes some of .NET's on as they are.
                message = "The audit log cannot be written, so nothing was changed: " + message_of(error)
                if required:
                    raise BridgeError("audit_failed", message, "Make {0} writable, or free space.".format(self.path))
                log.error("The audit log cannot be written: %s", message_of(error))
                self._unwritten.append(line)

    def _write(self, line):
        # type: (bytes) -> None
        with open(self.path, "ab") as file:
            file.write(line if self._ends_whole() else "\n".encode("ascii") + line)

    def _ends_whole(self):
        # type: () -> bool
        """False after a power cut or a full disk in the middle of a line."""
        if not os.path.getsize(self.path):
            return True
        with io.open(self.path, "rb") as file:
            file.seek(-1, os.SEEK_END)
            return bytearray(file.read(1))[0] == 10

    def read(self, cursor=None):
        # type: (Optional[int]) -> Dict[Text, Any]
        """A page of entries from the byte offset `cursor` on; without one, the last page."""
        if not os.path.exists(self.path):
            return {"entries": [], "cursor": 0, "more": False, "damaged": 0}
        with self._lock, open(self.path, "rb") as file:
            size = os.path.getsize(self.path)
            if cursor is not None:
                file.seek(cursor if 0 <= cursor <= size else 0)  # Beyond the end: the file has been moved away.
            elif size > PAGE:
                file.seek(size - PAGE)
                file.readline()
            lines = (file.read(PAGE) + file.readline()).splitlines()
            end = file.tell()
        entries = []
        for line in lines:
            try:
                entry = wire.decode(line)
            except BridgeError:
                continue  # Counted as damaged.
            if isinstance(entry, dict) and all(key in entry for key in ("op", "outcome", "time")):
                entries.append(entry)
        return {"entries": entries, "cursor": end, "more": end < size, "damaged": len(lines) - len(entries)}
