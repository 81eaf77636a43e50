"""Opening, creating, saving and closing projects."""
from __future__ import unicode_literals

import os
import shutil

from ..errors import BridgeError, listed, message_of, text
from ..guard import same_file
from ..model.devices import installed
from ..model.libraries import newest_installed, version_key
from ..registry import EDIT, READ, operation

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Optional, Text

    from ..ide import Ide

CONTROLLER_TYPES = (4096, 4102)  # With and without SoftMotion.
USUAL_CONTROLLERS = ("ctrlx core", "codesys control win v3 x64", "codesys control win")
UPGRADE_PROMPT = "UpgradeProjectConfirmation"


@operation("project.system", READ)
def system(ide):
    # type: (Ide) -> Dict[Text, Any]
    return {"windows": os.sep == "\\"}


@operation("project.open", EDIT)
def open_project(ide, path, discard):
    # type: (Ide, Text, bool) -> Dict[Text, Any]
    previous = ide.project_path
    reused = previous is not None and same_file(previous, path)  # Opening it again would hang the IDE.
    if not reused:
        if not os.path.isfile(path):
            raise BridgeError("not_found", "The IDE's PC has no file {0}.".format(path), "Check the path.")
        _check_unlocked(path)
        _close(ide, discard)
        try:
            _open(ide, path)
        except Exception as error:
            message = "The IDE cannot open {0}: {1}".format(path, message_of(error))
            remedy = "If it needs a password or an upgrade, open it in the IDE yourself."
            raise BridgeError("cannot_open", message + _reopen(ide, previous), remedy)
    return {"path": ide.project_path, "reused": reused, "applications": [name for name, _ in ide.applications()]}


@operation("project.create", EDIT)
def create(ide, path, discard, controller=None):
    # type: (Ide, Text, bool, Optional[Text]) -> Dict[Text, Any]
    _check_free(path, False)
    description = _controller(ide, controller)
    _close(ide, discard)
    known = description.device_id
    ide.projects.create(path, True).add("Device", known.type, known.id, known.version)
    ide.host.after_change()
    return {
        "path": ide.project_path,
        "controller": "{0} {1}".format(description.device_info.name, known.version),
        "application": ide.find_application()[0],
        "standard": newest_installed(ide, "Standard"),
    }


@operation("project.save", EDIT)
def save(ide, copy=None, archive=None, overwrite=False):
    # type: (Ide, Optional[Text], Optional[Text], bool) -> Dict[Text, Any]
    project, path = ide.project, ide.project_path or ""
    targets = [target for target in (copy, archive) if target]
    for target in targets:
        if same_file(target, path):
            raise BridgeError("bad_path", "{0} is the open project itself.".format(target), "Choose another name.")
        _check_free(target, overwrite)
    project.save()
    if project.dirty:
        raise BridgeError("not_applied", "The IDE has not saved {0}.".format(path), "Check that it is writable.")
    if copy:  # `save_as` would move the project away from its download record.
        _write_whole(copy, lambda draft: shutil.copyfile(path, draft))
    if archive:
        _write_whole(archive, project.save_archive)
    for target in [path] + targets:
        ide.note(target)
    return {"path": path, "wrote": targets}


@operation("project.close", EDIT)
def close(ide, discard):
    # type: (Ide, bool) -> Dict[Text, Any]
    result = {"path": ide.project_path, "discarded": bool(ide.project.dirty)}
    _close(ide, discard)
    return result


def _open(ide, path):
    # type: (Ide, Text) -> None
    ide.progress("Opening " + path)
    flags = ide.engine.VersionUpdateFlags.NoUpdates | ide.engine.VersionUpdateFlags.SilentMode
    answers = ide.system.prompt_answers
    answers[UPGRADE_PROMPT] = ide.engine.PromptResult.No  # Yes would lock older IDEs out for good.
    try:
        project = ide.host.scripts.answering(lambda: ide.projects.open(path, update_flags=flags))
    finally:
        del answers[UPGRADE_PROMPT]
        ide.host.after_change()
    if project is None:
        raise BridgeError("cannot_open", "It was cancelled.")


def _reopen(ide, previous):
    # type: (Ide, Optional[Text]) -> Text
    """Returns what the caller has to be told if that fails too."""
    try:
        if previous and ide.projects.primary is None:
            _open(ide, previous)
    except Exception as error:
        return "\n{0} was closed, and cannot be opened again: {1}".format(previous, message_of(error))
    return ""


def _close(ide, discard):
    # type: (Ide, bool) -> None
    if ide.project_path is None:
        return
    if ide.project.dirty and not discard:
        message = "{0} has unsaved changes.".format(ide.project_path)
        raise BridgeError("unsaved_changes", message, "Call save_project, or pass discard: true to lose them.")
    for path, _ in ide.applications() if ide.host.scripts.available() else ():
        if ide.online(path).logged_in:
            message = "The IDE is logged in to {0}, and closing would end that.".format(path)
            raise BridgeError("logged_in", message, "Call logout first. The controller keeps running.")
    ide.note("Closed " + ide.project_path)
    ide.project.close()
    ide.host.after_change()


def _check_unlocked(path):
    # type: (Text) -> None
    for lock in (os.path.splitext(path)[0] + ".~u", path + ".~u"):
        if os.path.exists(lock):
            message = "{0} is open in another IDE, or one has crashed with it open.".format(path)
            raise BridgeError("project_locked", message, "Close it there. If no IDE has it, delete {0}.".format(lock))


def _check_free(path, overwrite):
    # type: (Text, bool) -> None
    if os.path.exists(path) and not overwrite:
        raise BridgeError("file_exists", "{0} exists already.".format(path), "Choose another name.")
    if not os.path.isdir(os.path.dirname(path)):
        raise BridgeError("not_found", "The IDE's PC has no folder for {0}.".format(path), "Create the folder first.")


def _write_whole(target, write):
    # type: (Text, Callable[[Text], Any]) -> None
    """An earlier backup of that name stays until the new one is complete."""
    draft = ".partial".join(os.path.splitext(target))
    try:
        write(draft)
        if not os.path.isfile(draft):
            raise IOError("The IDE has left no file.")
    except Exception as error:
        if os.path.isfile(draft):
            os.remove(draft)
        message = "The project is saved, but {0} was not written: {1}".format(target, message_of(error))
        raise BridgeError("file_error", message, "Check the folder's permissions and the free space on the IDE's PC.")
    if os.path.exists(target):  # Python 2 on Windows renames over nothing.
        os.remove(target)
    os.rename(draft, target)


def _controller(ide, wanted):
    # type: (Ide, Optional[Text]) -> Any
    """The newest version of the controller with this name, or with this part of one."""
    by_name = {}  # type: Dict[Text, Any]
    for description in installed(ide):
        if int(description.device_id.type) in CONTROLLER_TYPES:
            by_name.setdefault(text(description.device_info.name), []).append(description)
    names = []
    for part in [wanted.lower()] if wanted else USUAL_CONTROLLERS + ("",):
        names = sorted(name for name in by_name if part in name.lower())
        names = [name for name in names if name.lower() == part] or names
        if names:
            break
    if len(names) == 1:
        return max(by_name[names[0]], key=lambda description: version_key(description.device_id.version))
    choices = "Pass one of these as `controller`: " + listed(names or sorted(by_name))
    if names:
        raise BridgeError("ambiguous_name", "Several controllers fit.", choices)
    raise BridgeError("not_found", "No controller '{0}' is installed.".format(wanted or ""), choices)
