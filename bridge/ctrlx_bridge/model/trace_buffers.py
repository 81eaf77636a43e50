"""A trace's two buffers, which no public member reaches: the controller's ring, and the IDE's copy."""
from __future__ import unicode_literals

import re

from .. import dotnet
from ..errors import message_of
from ..log import log
from . import exports
from .trace import wrapped

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Optional, Text


def read(node):
    # type: (Any) -> Dict[Text, Optional[int]]
    try:
        native = exports.export_native(node).decode("utf-8")
    except Exception as error:
        log.warning("A trace could not be exported: %s", message_of(error))
        native = ""

    def setting(name):
        # type: (Text) -> Optional[int]
        match = re.search('Name="{0}"[^>]*>([0-9]+)<'.format(name), native)
        return int(match.group(1)) if match else None

    return {"ring": setting("BufferEntries"), "ide": setting("BufferPerVariable")}


def rewrite(node, change):
    # type: (Any, Callable[[Any], None]) -> None
    """A tree object only forwards the public members, so reflection has to look at the add-on's own object."""
    owner = wrapped(node)
    if owner is not None:
        dotnet.call_private_with(owner, "PerformWithWriteableCopy", change)


def resize(node, ring, samples):
    # type: (Any, int, int) -> None
    """Does nothing where the IDE lacks the private member."""

    def change(copy):
        # type: (Any) -> None
        copy.Record.uiBufferEntries = ring
        copy.TraceSettings.bOverrideRTSBufferSize = True  # Otherwise the runtime picks its own size.
        copy.TraceSettings.uiBufferPerVariable = max(samples, int(copy.TraceSettings.uiBufferPerVariable))

    try:
        rewrite(node, change)
    except Exception as error:
        log.warning("A trace's buffers could not be set: %s", message_of(error))
