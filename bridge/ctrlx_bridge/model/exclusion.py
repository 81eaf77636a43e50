"""Objects that the engineer has excluded from the build, and the namesakes that this allows."""
from __future__ import unicode_literals

from ..errors import BridgeError
from . import kinds

MYPY = False
if MYPY:
    from typing import Any, Optional, Text

_EXCLUDABLE = frozenset(
    kinds.WITH_DECLARATION + kinds.WITH_BODY + ("folder", "application", "task_configuration", "task")
)


def exclusion_of(node, kind):
    # type: (Any, Optional[Text]) -> Optional[Text]
    """One call for an object that is compiled. It needs nothing of the objects above, which may not have been read."""
    if kind not in _EXCLUDABLE or not getattr(node, "effectively_excluded_from_build", False):
        return None
    # Nothing that we read lies above an application.
    return "itself" if kind == "application" or has_flag(node) else "inherited"


def can_have_flag(node):
    # type: (Any) -> bool
    properties = getattr(node, "build_properties", None)
    return properties is not None and bool(properties.exclude_from_build_is_valid)


def has_flag(node):
    # type: (Any) -> bool
    return can_have_flag(node) and bool(node.build_properties.exclude_from_build)


def require_no_twin(place, name, guid=None):
    # type: (Any, Text, Optional[Text]) -> None
    """An import goes by name, in any folder, so it could overwrite a namesake of the object `guid` that is meant."""
    owner = kinds.owner_of(place)
    for other in kinds.children_named(owner, name, True):
        is_other_code = kinds.kind_of(other) in kinds.TOP_LEVEL_CODE and kinds.guid_of(other) != guid
        if is_other_code and kinds.owner_of(other.parent) == owner:
            message = "This takes an import of {0}, which could overwrite the other object of that name.".format(name)
            raise BridgeError("name_taken", message, "Rename that namesake in the IDE, then call again.")
