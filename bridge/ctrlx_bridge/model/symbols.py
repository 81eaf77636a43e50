"""What a symbol configuration publishes, in the shape of `PublishedVariable` in server/iec/model.ts."""
from __future__ import unicode_literals

from ..errors import BridgeError, listed, text
from .fields import Field

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Optional, Set, Text

    from ..ide import Ide

_MEMBERS = {"none": "None", "read": "Read", "write": "Write", "readwrite": "ReadWrite"}


def _variables(signatures, owners=None):
    # type: (Any, Optional[Set[Text]]) -> Dict[Text, Any]
    """By full name. `owners` are the lists and programs that matter, in lower case."""
    named = [(text(signature.full_qualified_name), signature) for signature in signatures]
    named = [(name, signature) for name, signature in named if owners is None or name.lower() in owners]
    return {name + "." + text(variable.name): variable for name, signature in named for variable in signature.variables}


def _read(configuration):
    # type: (Any) -> Optional[List[Dict[Text, Text]]]
    if not hasattr(configuration, "get_only_configured_signatures"):
        return None
    variables = _variables(configuration.get_only_configured_signatures())
    rows = [{"name": name, "access": text(variables[name].configured_access).lower()} for name in variables]
    return sorted((row for row in rows if row["access"] != "none"), key=lambda row: row["name"].lower())


def _accesses(rows):
    # type: (List[Dict[Text, Text]]) -> Dict[Text, Text]
    return {row["name"].lower(): row["access"] for row in rows}


def _write(ide, configuration, old, new):
    # type: (Ide, Any, List[Dict[Text, Text]], List[Dict[Text, Text]]) -> None
    before, after = _accesses(old), _accesses(new)
    added = [row["name"] for row in new if row["name"].lower() not in before]
    # Only a build finds variables that are not published yet.
    found = configuration.get_all_signatures(True) if added else configuration.get_only_configured_signatures()
    changed = [name for name in set(before).union(after) if before.get(name) != after.get(name)]
    owners = set(name.rpartition(".")[0] for name in changed)
    variables = {name.lower(): variable for name, variable in _variables(found, owners).items()}
    missing = [name for name in added if name.lower() not in variables]
    if missing:
        message = "The symbol configuration does not offer {0}.".format(listed(missing))
        raise BridgeError("not_built", message, "It offers only what a clean build compiles: call build and look.")
    for name in changed:
        member = _MEMBERS.get(after.get(name, "none"), "ReadWriteExecute")
        access = getattr(ide.engine, "SymbolAccess", None) or type(variables[name].maximal_access)
        variables[name].configured_access = getattr(access, member)


Field("published", ["symbol_configuration"], _read, _write, lambda a, b: _accesses(a) == _accesses(b), fragile=True)
