"""Names match in any letter case, but nothing says that the IDE's `find` does."""
from __future__ import unicode_literals

from ..errors import text

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterable, Iterator, Optional, Set, Text

    from .mirror import Mirror


class Spellings(object):
    """What to ask `find` for. Where it minds the case, that takes the name of every object."""

    def __init__(self, mirror):
        # type: (Mirror) -> None
        self._mirror = mirror
        self._known = None  # type: Optional[Dict[Text, Set[Text]]]

    def learn(self):
        # type: () -> Iterator[None]
        mirror = self._mirror
        if mirror.find_minds_case is None:
            mirror.find_minds_case = _minds_case(mirror.project)
        if not mirror.find_minds_case or self._known is not None:
            return
        self._known = {}
        for node in mirror.project.get_children(True):
            name = _name(node)
            self._known.setdefault(name.lower(), set()).add(name)
            yield None

    def of(self, name):
        # type: (Text) -> Iterable[Text]
        return (self._known or {}).get(name.lower(), [name])


def _minds_case(project):
    # type: (Any) -> Optional[bool]
    for node in project.get_children(False):
        name = _name(node)
        other = "".join(letter.swapcase() if letter < "~" else letter for letter in name)
        if other != name:
            return node not in list(project.find(other, False))
    return None


def _name(node):
    # type: (Any) -> Text
    try:
        return text(node.get_name())
    except Exception:  # Without its plug-in.
        return ""
