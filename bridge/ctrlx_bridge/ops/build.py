"""Building, and the IDE's messages."""
from __future__ import unicode_literals

from ..errors import BridgeError, text
from ..model import kinds
from ..model.libraries import unresolved
from ..registry import EDIT, READ, operation

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, Iterator, List, Optional, Text

    from ..ide import Ide

    Message = Dict[Text, Any]

CATEGORIES = {
    "build": "97f48d64-a2a3-4856-b640-75c046e37ea9",
    "checks": "220493a1-f49b-4416-9a3f-a545db707cbe",
    "precompile": "217bc73e-759b-4a3c-bfa1-991c938a6541",
    "libraries": "56a60174-4139-411b-86c7-df0da1cfc088",
    "script": "194b48a9-ab51-43ae-b9a9-51d3edaaddf3",
}
ERRORS = ("Error", "FatalError")
MAX_MESSAGES = 2000


@operation("build.run", READ)
def run(ide, app=None):
    # type: (Ide, Optional[Text]) -> Dict[Text, Any]
    path, application = ide.find_application(app)
    ide.guard.refuse_during_pulse()
    ide.progress("Building " + path)
    # The first build of a process can do nothing at all.
    found = _written_by(ide, application.build) or _written_by(ide, application.build)
    if found and not any(message["severity"] in ERRORS for message in found) and not _logged_in(ide, path):
        found += _written_by(ide, application.generate_code)  # It finds errors that `build` misses.
    missing = [name for place in (application, ide.project) for name in _missing_libraries(place)]
    return {"app": path, "messages": found, "missing_libraries": missing}


@operation("build.thorough", EDIT)
def thorough(ide, uncalled, clean, app=None):
    # type: (Ide, bool, bool, Optional[Text]) -> Dict[Text, Any]
    path, application = ide.find_application(app)
    if _logged_in(ide, path):
        message = "This build would change what the login to {0} rests on.".format(path)
        raise BridgeError("logged_in", message, "Call logout first, or use check_code.")
    ide.note("{0} of {1}".format("Clean build" if clean else "Build with uncalled code", path))
    was_current = getattr(application, "is_uptodate", None) is True
    linked = []
    try:
        for properties in _unlinked(application) + _unlinked(ide.project) if uncalled else ():
            linked.append(properties)
            properties.link_always = True
        if clean:
            application.clean()
        result = run(ide, app)
    finally:
        for properties in linked:
            properties.link_always = False
    return dict(result, outdated=was_current and application.is_uptodate is not True)


@operation("build.messages", READ)
def messages(ide, categories):
    # type: (Ide, List[Text]) -> Iterator[Optional[Dict[Text, Any]]]
    found = []
    for category in categories:
        for message in _stored(ide, category)[-MAX_MESSAGES:]:
            found.append(_describe(ide, category, message))
            yield None
    yield {"messages": found}


def _written_by(ide, compile):
    # type: (Ide, Callable[[], None]) -> List[Message]
    """Old messages stay in the store, and clearing it has broken the Messages view of ctrlX PLC Engineering."""
    guid = _category(ide, "build")
    if guid is not None and "ctrlx" not in (ide.host.version + ide.host.executable).lower():
        ide.system.clear_messages(guid)
    before = _texts(ide)
    compile()
    old = len(before) if _texts(ide)[: len(before)] == before else 0
    return [_describe(ide, "build", message) for message in _stored(ide, "build")[old:][:MAX_MESSAGES]]


def _category(ide, name):
    # type: (Ide, Text) -> Any
    """None until the category has had a message."""
    return next((guid for guid in ide.system.get_message_categories(True) if text(guid) == CATEGORIES[name]), None)


def _texts(ide):
    # type: (Ide) -> List[Text]
    guid = _category(ide, "build")
    return [] if guid is None else [text(line) for line in ide.system.get_messages(guid)]


def _stored(ide, category):
    # type: (Ide, Text) -> List[Any]
    guid = _category(ide, category)
    # Scripting 4.0 raises for a category without messages, and needs the severities.
    if guid is None or not list(ide.system.get_messages(guid)):
        return []
    of = ide.engine.Severity
    return list(ide.system.get_message_objects(guid, of.FatalError | of.Error | of.Warning | of.Information | of.Text))


def _describe(ide, category, message):
    # type: (Ide, Text, Any) -> Message
    found = {"category": category, "severity": text(message.severity), "text": text(message.text)}  # type: Message
    number, node = message.number, message.object
    if number is not None:
        found["code"] = "{0}{1:04d}".format(message.prefix or "C", int(number))
    if node is not None:
        try:
            found["object"] = ide.path_of(node)
        except Exception:  # It has been deleted since.
            return found
        if message.position_text:
            found.update(position=text(message.position_text), offset=int(message.position_offset))
    return found


def _logged_in(ide, path):
    # type: (Ide, Text) -> bool
    """True also where the IDE does not tell."""
    return not ide.host.scripts.available() or ide.online(path).logged_in


def _missing_libraries(place):
    # type: (Any) -> List[Text]
    return unresolved(place.get_library_manager()) if place.has_library_manager else []


def _unlinked(place):
    # type: (Any) -> List[Any]
    """The build properties of all code that is compiled only if a task reaches it."""
    found = []
    for node in place.get_children(False):
        try:
            kind = kinds.kind_of(node)
        except Exception:  # Without its plug-in.
            continue
        if kind == "folder":
            found += _unlinked(node)
        elif kind in ("pou", "gvl", "dut"):
            properties = node.build_properties
            if properties is not None and properties.link_always_is_valid and not properties.link_always:
                found.append(properties)
    return found
