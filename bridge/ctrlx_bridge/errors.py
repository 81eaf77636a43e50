"""Expected failures, and text from anything."""
from __future__ import unicode_literals

MYPY = False
if MYPY:
    from typing import Any, Dict, Sequence, Text

text = type("")


class BridgeError(Exception):
    """A stable snake_case code, the cause, and what the user can do about it."""

    def __init__(self, code, message, remedy="", data=None):
        # type: (Text, Text, Text, Any) -> None
        Exception.__init__(self, message)
        self.code = code
        self.message = message
        self.remedy = remedy
        self.data = data

    def to_wire(self):
        # type: () -> Dict[Text, Any]
        error = {"code": self.code, "message": self.message, "remedy": self.remedy}  # type: Dict[Text, Any]
        if self.data is not None:
            error["data"] = self.data
        return error


def message_of(error):
    # type: (BaseException) -> Text
    """The IDE's own words for an exception."""
    try:
        return text(error) or text(type(error).__name__)
    except UnicodeError:  # Python 2, when the message is a byte string beyond ASCII.
        return text(repr(error))


def listed(names, empty="", most=50, separator=", "):
    # type: (Sequence[Text], Text, int, Text) -> Text
    """The first `most` names, and how many more there are."""
    rest = " and {0} more".format(len(names) - most) if len(names) > most else ""
    return separator.join(names[:most]) + rest or empty
