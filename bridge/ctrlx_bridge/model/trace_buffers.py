"""A trace's two buffers, which no public member reaches: the controller's ring, and the IDE's copy."""
from __future__ import unicode_literals

import re

from .. import dotnet
from ..errors import message_of
from ..log import log
from . import exports

MYPY = False
if MYPY:
    from typing import Any, Dict, Optional, Text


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


def resize(api, ring, samples):
    # type: (Any, int, int) -> None
    """Does nothing where the IDE lacks the private member."""

    def change(copy):
        # type: (Any) -> None
        copy.Record.uiBufferEntries = ring
        copy.TraceSettings.bOverrideRTSBufferSize = True  # Otherwise the runtime picks its own size.
        copy.TraceSettings.uiBufferPerVariable = max(samples, int(copy.TraceSettings.uiBufferPerVariable))

    try:
        dotnet.call_private_with(api, "PerformWithWriteableCopy", change)
    except Exception as error:
        log.warning("A trace's buffers could not be set: %s", message_of(error))
