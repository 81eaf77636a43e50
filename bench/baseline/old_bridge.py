"""The design that the bridge replaces: one thread, and a connection for each call, with the token in the request.

It runs in the same IDE, after the bridge, and borrows the bridge's reading operations. So both sides do the same
work there, and only the way to it differs.
"""
import os
import socket
from types import GeneratorType

import scriptengine
from System import Action
from System.Windows.Forms import Control

from ctrlx_bridge import wire
from ctrlx_bridge.config import Config
from ctrlx_bridge.errors import message_of, text
from ctrlx_bridge.host import Host
from ctrlx_bridge.ide import Ide
from ctrlx_bridge.model.fields import FIELDS
from ctrlx_bridge.registry import OPERATIONS
from ctrlx_bridge.threads import spawn
from ctrlx_bridge.transport import close_socket

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Text

NEWLINE = "\n".encode("ascii")
host = Host(scriptengine, Config(""))
control = Control()
handle = control.Handle


class NoGrants(object):
    """All that a reading operation asks of the guard."""

    @property
    def grants(self):
        # type: () -> NoGrants
        return self

    def logged_out(self, _controller):
        # type: (Any) -> None
        pass


def get_tree(ide):
    # type: (Ide) -> List[Text]
    def paths(parent, prefix):
        # type: (Any, Text) -> List[Text]
        found = []
        for child in parent.get_children(False):
            path = prefix + text(child.get_name())
            found += [path] + paths(child, path + "/")
        return found

    return paths(ide.project, "")


def get_pou(ide, path):
    # type: (Ide, Text) -> Dict[Text, Any]
    node = ide.project
    for name in path.split("/"):
        node = node.find(name, False)[0]
    return {part: FIELDS[part].value(node) for part in ("declaration", "implementation")}


def run(request):
    # type: (Dict[Text, Any]) -> Dict[Text, Any]
    name = request["op"]
    try:
        host.look_at_project()
        function = {"get_tree": get_tree, "get_pou": get_pou}.get(name) or OPERATIONS[name].run
        result = function(Ide(host, NoGrants(), None), **request["args"])
        if isinstance(result, GeneratorType):
            result = next(value for value in result if isinstance(value, dict))
        return {"result": result}
    except Exception as error:
        return {"error": message_of(error)}


def answer(client):
    # type: (Any) -> bool
    """Serves one request. Returns whether the client wants to keep the connection."""
    parts = [client.recv(2048)]  # As the bridge does: IronPython allocates all that is asked for.
    while parts[-1] and not parts[-1].endswith(NEWLINE):
        parts.append(client.recv(65536))
    if not parts[-1]:
        return False
    request = wire.decode(NEWLINE[:0].join(parts))
    replies = [{"error": "wrong token"}]
    if wire.same_proof(request["token"], host.config.token):
        control.Invoke(Action(lambda: replies.append(run(request))))
    client.sendall(wire.encode(replies[-1]))
    return bool(request.get("keep"))


def answer_all(client):
    # type: (Any) -> None
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while answer(client):
        pass


def serve(listener):
    # type: (Any) -> None
    # In the IDE, close() leaves a socket open until a garbage collection. So nothing answers the client's
    # hang-up, and sshd holds the next call until that is acknowledged, 40 ms later. CPython closes at once and
    # hides this, so on every interpreter a socket lingers until 4 more have been served. Left to IronPython's
    # collector, thousands would pile up and slow ssh down.
    lingering = []  # type: List[Any]
    while True:
        client = listener.accept()[0]
        try:
            if answer(client):
                spawn(answer_all, client)
                continue
        except EnvironmentError:
            pass  # The client has gone.
        lingering.append(client)
        if len(lingering) > 4:
            close_socket(lingering.pop(0))


listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM)
listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
listener.bind(("127.0.0.1", int(os.environ["BASELINE_PORT"])))
listener.listen(5)
spawn(serve, listener)
