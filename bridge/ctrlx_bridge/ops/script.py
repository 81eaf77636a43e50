"""The way out for what no operation covers."""
from __future__ import unicode_literals

import sys

from .. import wire
from ..errors import BridgeError, message_of, text
from ..registry import ACTUATE, operation

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Text, Tuple

    from ..ide import Ide

FILE_NAME = str("<exec_script>")


class Output(object):
    def __init__(self):
        # type: () -> None
        self.parts = []  # type: List[Text]

    def write(self, part):
        # type: (Any) -> None
        self.parts.append(part if isinstance(part, text) else part.decode("utf-8", "replace"))

    def flush(self):
        # type: () -> None
        pass


def _lines(code):
    # type: (Text) -> List[Text]
    return code.replace("\r\n", "\n").replace("\r", "\n").split("\n")  # IronPython rejects mixed line ends.


def _compiled(code):
    # type: (Text) -> Any
    try:
        return compile("\n".join(_lines(code)) + "\n", FILE_NAME, str("exec"), 0, True)
    except (SyntaxError, TypeError, ValueError) as error:
        raise BridgeError("script_error", "SyntaxError: " + message_of(error), "The IDE runs IronPython 2.7.")


def _ask(ide, code):
    # type: (Ide, Text) -> Tuple[Text, List[Text]]
    if not ide.config.allow_exec:
        message = "Scripts are turned off."
        raise BridgeError("exec_disabled", message, "Only the engineer can set CTRLX_MCP_ALLOW_EXEC=1, in config.bat.")
    _compiled(code)
    return "Run a script, which can do anything", _lines(code)


@operation("script.exec", ACTUATE, asks=_ask)
def execute(ide, code):
    # type: (Ide, Text) -> Dict[Text, Any]
    if ide.host.scripts.available():
        ide.host.scripts.restore()
    scope = {str("__name__"): str("__main__")}  # type: Dict[Any, Any]
    eval(compile("from scriptengine import *", FILE_NAME, str("exec"), 0, True), scope)
    output, stdout = Output(), sys.stdout  # type: Any, Any
    sys.stdout = output
    try:
        eval(_compiled(code), scope)
    except BaseException as error:
        message = "{0}{1}: {2}".format(type(error).__name__, _where(sys.exc_info()[2]), message_of(error))
        printed = "".join(output.parts)[-2000:]
        message += printed and "\nOutput:\n" + printed
        raise BridgeError("script_error", message, "What ran before it stays done.")
    finally:
        sys.stdout = stdout
    return {"result": _data(scope.get("result"), ide), "output": ide.config.mask("".join(output.parts))}


def _where(trace):
    # type: (Any) -> Text
    where = ""
    while trace is not None:
        if trace.tb_frame.f_code.co_filename == FILE_NAME:
            where = " in line {0}".format(trace.tb_lineno)
        trace = trace.tb_next
    return where


def _data(value, ide):
    # type: (Any, Ide) -> Any
    """Scripting objects become text here, since the thread that writes the reply may not touch them."""
    try:
        return wire.decode(ide.config.mask(wire.encode(value).decode("utf-8")).encode("utf-8"))
    except (BridgeError, TypeError, ValueError):
        return ide.config.mask(text(repr(value)))
