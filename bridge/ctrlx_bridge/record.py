"""What the IDE has recorded of its last transfer, and the same ids as the controller holds them."""
from __future__ import unicode_literals

import os

from .errors import message_of, text
from .log import log
from .model.exports import scratch_file

MYPY = False
if MYPY:
    from typing import Any, List, Optional, Text

    from .controller import Controller
    from .ide import Ide


def download_record(ide, plc):
    # type: (Ide, Controller) -> Optional[Text]
    """The path, less its extension, of the files that the IDE wrote at the last transfer from this project."""
    folder, project_file = os.path.split(ide.project_path or "")
    names = [os.path.splitext(project_file)[0], text(plc.device().get_name()), text(plc.application.get_name()), ""]
    prefix = ".".join(names).lower()
    records = [
        os.path.join(folder, name)
        for name in os.listdir(folder)
        if name.lower().startswith(prefix) and name.lower().endswith(".compileinfo")
    ]
    return os.path.splitext(max(records, key=os.path.getmtime))[0] if records else None


def project_matches(ide, plc):
    # type: (Ide, Controller) -> Optional[bool]
    """Whether the project equals its download record; None if that cannot be told."""
    answer = getattr(plc.application, "is_uptodate", None)  # Missing before Scripting 4.2.
    if answer is False:
        return False
    return True if answer is True and download_record(ide, plc) else None


def recorded_ids(ide, plc):
    # type: (Ide, Controller) -> bytearray
    return _content((download_record(ide, plc) or "") + ".bootinfo_guids")


def earlier_ids(ide, plc):
    # type: (Ide, Controller) -> List[List[int]]
    """Those of code that we have changed online, which leaves it in the boot application."""
    ids = ide.host.kept.setdefault("earlier ids " + plc.path, [])  # type: List[List[int]]
    return ids


def _content(path):
    # type: (Text) -> bytearray
    if not os.path.isfile(path):
        return bytearray()
    with open(path, "rb") as file:
        return bytearray(file.read(1024))


def boot_ids(ide, plc):
    # type: (Ide, Controller) -> Optional[bytearray]
    """The code and data ids in the header of the boot application. Not every controller hands that file out."""
    try:
        with scratch_file("boot.app") as copy:
            _fetch(ide, plc, "PlcLogic/{0}/{0}.app".format(plc.application.get_name()), copy)
            header = _content(copy)
    except Exception as error:
        log.info("The boot application was not fetched: %s", ide.config.mask(message_of(error)))
        return None
    tag = header.find(bytearray([0x71, 0xA0, 0x80, 0x00]), 8)
    return header[tag + 4 : tag + 36] if 0 < tag <= len(header) - 36 else None


def _fetch(ide, plc, remote, local):
    # type: (Ide, Controller, Text, Text) -> None
    device = ide.host.online.create_online_device(plc.device())  # type: Any
    try:
        device.connect()
        try:
            device.upload_file(remote, local, True)
        finally:
            device.disconnect()
    finally:
        device.Dispose()
