"""What must hold, and be set up, before the IDE connects to a controller."""
from __future__ import unicode_literals

import os
from contextlib import contextmanager

from .errors import BridgeError, message_of, text
from .log import log
from .model.exports import scratch_file

MYPY = False
if MYPY:
    from typing import Any, Iterator, List, Optional, Text

    from .controller import Controller
    from .ide import Ide


def refuse_unattended(ide):
    # type: (Ide) -> None
    if not ide.system.ui_present:
        raise _unseen_prompts("The IDE runs with --noUI", "Start it without --noUI.")


def _unseen_prompts(cause, remedy):
    # type: (Text, Text) -> BridgeError
    message = cause + ", so it would answer Yes by itself if a login asked to use ANOTHER CONTROLLER. Nothing was sent."
    return BridgeError("prompts_hidden", message, remedy)


@contextmanager
def connecting(ide, plc):
    # type: (Ide, Controller) -> Iterator[None]
    """Goes round all that connects. It lasts for one script run: register with `signs_in`, and do not yield in it."""
    refuse_unattended(ide)
    system, engine = ide.system, ide.engine
    if hasattr(system, "script_prompt_handling"):
        name, showing = "script_prompt_handling", engine.ScriptPromptHandling.ForwardUnknownPrompts
        enough = int(showing) | int(engine.ScriptPromptHandling.AlwaysForwardPrompts)
    else:
        name, showing = "prompt_handling", engine.PromptHandling.ForwardSimplePrompts
        enough = int(showing)
    before = getattr(system, name)
    hidden = not int(before) & enough
    if hidden:
        setattr(system, name, showing)
    try:
        if not int(getattr(system, name)) & enough:
            raise _unseen_prompts("The IDE hides its prompts from the engineer", "Have the engineer log in in the IDE.")
        _offer_credentials(ide, plc)
        yield
    finally:
        if hidden:
            setattr(system, name, before)


def _offer_credentials(ide, plc):
    # type: (Ide, Controller) -> None
    online, config = ide.host.online, ide.config
    if config.plc_user:
        online.set_default_credentials(config.plc_user, config.plc_password)
    if config.plc_thumbprint:
        online.register_trusts_certificate(
            plc.device(), lambda certificate, *_: text(certificate.Thumbprint).lower() == config.plc_thumbprint
        )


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


def refuse_foreign_code(ide, plc):
    # type: (Ide, Controller) -> None
    """Raises if the controller's boot application is known not to come from this project's last transfer."""
    recorded = recorded_ids(ide, plc)
    stored = boot_ids(ide, plc) if len(recorded) == 32 else None
    if stored is not None and stored != recorded and list(stored) not in earlier_ids(ide, plc):
        message = "The controller holds code that was not transferred from this project. Nothing was changed."
        raise BridgeError("controller_differs", message, "Ask the engineer to find out what runs on it, in the IDE.")


def check_same_controller(plc, approved):
    # type: (Controller, Text) -> None
    """A login can ask whether to use another controller, and the engineer may have said Yes."""
    if plc.address() != approved:
        message = "A dialog of the IDE switched to ANOTHER CONTROLLER, {0}, instead of {1}. That one may have received "
        message += "the application and be stopped."
        raise BridgeError("wrong_controller", message.format(plc.address(), approved), "Tell the engineer at once.")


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
