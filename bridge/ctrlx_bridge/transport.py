"""The loopback listener and its connections. Each has a thread that reads, and one for writes that could wait."""
from __future__ import unicode_literals

import os
import re
import select
import socket
import sys
import threading
import time

from . import wire
from .errors import BridgeError, message_of
from .log import log
from .threads import now, spawn

if sys.version_info[0] == 2:
    from Queue import Queue
else:
    from queue import Queue

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterator, List, Optional, Text

HANDSHAKE_SECONDS = 5
HANDSHAKE_BYTES = 512
MAX_STRANGERS = 64
MAX_UNREAD_REPLIES = 4096
# IronPython allocates all that recv() asks for, which at 64 KB takes ten times as long as a small request's read.
SMALL_READ, LARGE_READ = 2048, 65536
GREETING = "ctrlx-mcp {0} ".format(wire.PROTOCOL)
ANSWER = re.compile(r"([0-9a-fA-F]{16,128}) ([0-9a-f]{64})$")
NEWLINE = "\n".encode("ascii")  # In IronPython, recv() gives what encode() gives, which a bytes literal is not.
EMPTY = "".encode("ascii")


def _too_large(what):
    # type: (Text) -> BridgeError
    return BridgeError("too_large", "The {0} is larger than 16 MiB.".format(what), "Do it in smaller parts.")


def _line(message):
    # type: (Dict[Text, Any]) -> bytes
    try:
        line = wire.encode(message)
        if len(line) <= wire.MAX_LINE:
            return line
        problem = _too_large("reply")
    except Exception as error:
        problem = BridgeError("bad_reply", "The reply is not JSON: " + message_of(error), "Report this as a bug.")
    return wire.encode({"id": message["id"], "error": problem.to_wire(), "project": message.get("project")})


def close_socket(sock):
    # type: (Any) -> None
    # IronPython's close() leaves the socket open until a garbage collection.
    try:
        sock.shutdown(socket.SHUT_RDWR)
    except EnvironmentError:
        pass  # It was not connected.
    getattr(sock, "_sock", sock).close()


class Connection(object):
    def __init__(self, sock):
        # type: (Any) -> None
        self.trusted = False
        self._socket = sock
        self._unread = EMPTY
        self._sending = threading.Lock()
        self._outbox = Queue()  # type: Queue[Optional[Dict[Text, Any]]]

    def short_line(self, deadline):
        # type: (float) -> Text
        """A handshake line, or nothing if it is late or long."""
        while NEWLINE not in self._unread:
            left = max(0, deadline - now())
            if len(self._unread) >= HANDSHAKE_BYTES or not select.select([self._socket], [], [], left)[0]:
                return ""
            chunk = self._socket.recv(HANDSHAKE_BYTES)
            if not chunk:
                return ""
            self._unread += chunk
        line, _, self._unread = self._unread.partition(NEWLINE)
        return line.decode("ascii", "replace").strip()

    def authenticate(self, token):
        # type: (Text) -> bool
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        mine = wire.nonce()
        self._socket.sendall((GREETING + mine + "\n").encode("ascii"))
        answer = ANSWER.match(self.short_line(now() + HANDSHAKE_SECONDS))
        if answer is None:
            return False
        theirs, proof = answer.groups()
        if not wire.same_proof(proof, wire.proof(token, "client", mine, theirs)):
            log.warning("A client with a wrong token was turned away.")
            self._socket.sendall("denied\n".encode("ascii"))
            return False
        self.trusted = True
        self._socket.sendall("ok {0}\n".format(wire.proof(token, "bridge", mine, theirs)).encode("ascii"))
        spawn(self._write_outbox)
        return True

    def lines(self):
        # type: () -> Iterator[Optional[bytes]]
        """Whole lines. None stands for one that is too long, and comes as soon as that is known."""
        parts = []  # type: List[bytes]
        size = 0
        while True:
            chunk, self._unread = self._unread or self._socket.recv(LARGE_READ if size else SMALL_READ), EMPTY
            if not chunk:
                return
            for index, piece in enumerate(chunk.split(NEWLINE)):
                if index:
                    if size <= wire.MAX_LINE:
                        yield EMPTY.join(parts)
                    parts, size = [], 0
                if size <= wire.MAX_LINE:
                    parts.append(piece)
                    size += len(piece)
                    if size > wire.MAX_LINE:
                        parts = []
                        yield None

    def send(self, message):
        # type: (Dict[Text, Any]) -> None
        """Never blocks, so a client that does not read cannot hold up the UI thread."""
        waiting = self._outbox.unfinished_tasks
        if waiting > MAX_UNREAD_REPLIES:
            self.close()
        elif waiting or not (wire.is_small(message) and self._send_at_once(message)):
            self._outbox.put(message)

    def _send_at_once(self, message):
        # type: (Dict[Text, Any]) -> bool
        """Waking the writer takes longer than writing a small message, and a writable socket has room for one."""
        if not self._sending.acquire(False):
            return False
        try:
            if not select.select([], [self._socket], [], 0)[1]:
                return False
            self._socket.sendall(_line(message))
        except Exception:  # Each interpreter has its own for a closed socket, and none may reach the dispatcher.
            self.close()
        finally:
            self._sending.release()
        return True

    def send_now(self, message):
        # type: (Dict[Text, Any]) -> None
        line = _line(message)
        with self._sending:
            self._socket.sendall(line)

    def _write_outbox(self):
        # type: () -> None
        try:
            for message in iter(self._outbox.get, None):
                self.send_now(message)
                self._outbox.task_done()
        except EnvironmentError:
            pass  # The client has gone.
        finally:
            close_socket(self._socket)

    def finish(self):
        # type: () -> None
        """Closes once the replies that are waiting have been sent."""
        if self.trusted:
            self._outbox.put(None)
        else:
            self.close()

    def close(self):
        # type: () -> None
        self._outbox.put(None)
        close_socket(self._socket)


class Listener(object):
    def __init__(self, port, token):
        # type: (int, Text) -> None
        self._token = token
        self._lock = threading.Lock()
        self._connections = []  # type: List[Connection]
        self._closed = False
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
        # Windows needs no option. There SO_REUSEADDR lets two bridges share the port, and SO_EXCLUSIVEADDRUSE keeps
        # a restarted bridge from binding while the old connections linger. Mono shares the port like Windows.
        if os.name != "nt" and sys.platform != "cli":
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            self._socket.bind(("127.0.0.1", port))
            self._socket.listen(64)
        except EnvironmentError as error:
            close_socket(self._socket)
            message = "Port {0} is held by {1} ({2}).".format(port, _holder(port, token), message_of(error))
            raise BridgeError("port_taken", message, "Close it, or give this IDE its own CTRLX_MCP_PORT.")

    def serve(self, on_request, on_close):
        # type: (Callable[[Connection, Any], None], Callable[[Connection], None]) -> None
        while not self._closed:
            try:
                connection = Connection(self._socket.accept()[0])  # No timeout: one can break IronPython's listener.
            except EnvironmentError:
                time.sleep(0.01)  # Closed, or out of sockets, or the client gave up first.
                continue
            with self._lock:
                self._connections.append(connection)
                strangers = [other for other in self._connections if not other.trusted]
            if len(strangers) > MAX_STRANGERS:
                strangers[0].close()
            spawn(self._read, connection, on_request, on_close)

    def _read(self, connection, on_request, on_close):
        # type: (Connection, Callable[[Connection, Any], None], Callable[[Connection], None]) -> None
        try:
            if not connection.authenticate(self._token):
                return
            for line in connection.lines():
                try:
                    if line is None:
                        raise _too_large("request")
                    on_request(connection, wire.decode(line))
                except BridgeError as error:
                    connection.send_now({"id": None, "error": error.to_wire(), "project": None})
        except (EnvironmentError, select.error, ValueError):
            pass  # The client has gone, or the socket was closed under this thread.
        finally:
            with self._lock:
                self._connections.remove(connection)
            on_close(connection)
            connection.close()

    def close(self):
        # type: () -> None
        self._closed = True
        close_socket(self._socket)
        with self._lock:
            connections = list(self._connections)
        for connection in connections:
            connection.finish()


def _holder(port, token):
    # type: (int, Text) -> Text
    sock = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
    peer, deadline = Connection(sock), now() + 2
    try:
        sock.connect(("127.0.0.1", port))
        greeting = peer.short_line(deadline)
        if not greeting.startswith(GREETING):
            return "another program"
        theirs, mine = greeting[len(GREETING) :], wire.nonce()
        sock.sendall("{0} {1}\n".format(mine, wire.proof(token, "client", theirs, mine)).encode("ascii"))
        if not wire.same_proof(peer.short_line(deadline), "ok " + wire.proof(token, "bridge", theirs, mine)):
            return "a bridge with another token"
        sock.sendall(wire.encode({"id": mine, "op": "ping", "args": {}}))
        reply = wire.decode(next(peer.lines()) or EMPTY)
        project = reply["project"] or "no project"
        return "the bridge in process {0}, with {1} open".format(reply["result"]["pid"], project)
    except (EnvironmentError, StopIteration, BridgeError):
        return "another program"
    finally:
        close_socket(sock)
