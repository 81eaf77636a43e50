"""What must hold, and be set up, before the IDE connects to a controller."""
from __future__ import unicode_literals

from contextlib import contextmanager

from .errors import BridgeError, text
from .record import boot_ids, earlier_ids, recorded_ids

MYPY = False
if MYPY:
    from typing import Iterator, Text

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
