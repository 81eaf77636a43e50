"""A library manager's references, in the shape of `LibraryReference` in server/iec/model.ts."""

from __future__ import unicode_literals

import re

from ..errors import text
from .fields import Field

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional, Text

    from ..ide import Ide


def version_key(version):
    # type: (Any) -> List[int]
    return [int(number) for number in re.findall(r"\d+", text(version))]


def newest_installed(ide, title):
    # type: (Ide, Text) -> Optional[Text]
    """The full name, since a bare title can become a placeholder that resolves to nothing."""
    installed = ide.engine.librarymanager.get_all_libraries()
    found = [library for library in installed if text(library.title).lower() == title.lower()]
    return text(max(found, key=lambda library: version_key(library.version)).displayname) if found else None


def unresolved(manager):
    # type: (Any) -> List[Text]
    missing = [reference for reference in manager.references if _resolution(reference) is None]
    return [text(reference.name) for reference in missing if not getattr(reference, "optional", False)]


def _resolution(reference):
    # type: (Any) -> Optional[Text]
    try:
        library = reference.effective_resolution if reference.is_placeholder else reference.managed_library
    except Exception:  # The only sign of a library that is not installed.
        return None
    return None if library is None else text(getattr(library, "displayname", library))


def _read(manager):
    # type: (Any) -> Iterator[Optional[List[Dict[Text, Any]]]]
    libraries = []
    for reference in manager.references:
        name = text(reference.name)
        library = {
            "name": name,
            "namespace": text(reference.namespace or ""),
            "resolution": name.startswith("#") and _resolution(reference),
            "qualifiedOnly": bool(reference.qualified_only),
            "system": bool(reference.system_library),
        }
        if name.startswith("#"):
            library["redirection"] = text(reference.get_redirection() or "")
            if library["redirection"] or not library["resolution"]:
                library["defaultResolution"] = text(reference.default_resolution or "")
        libraries.append({key: value for key, value in library.items() if value})
        yield None
    yield libraries


def _write(ide, manager, old, new):
    # type: (Ide, Any, List[Dict[Text, Any]], List[Dict[Text, Any]]) -> None
    before, after = _by_name(old), _by_name(new)
    for name in set(before).difference(after):
        manager.remove_library(name)
    for library in [library for library in new if library["name"] not in before]:
        if library["name"].startswith("#"):
            manager.add_placeholder(
                library["name"][1:], library.get("defaultResolution") or library.get("resolution", "")
            )
        else:
            manager.add_library(library["name"])
    for reference in manager.references:
        name = text(reference.name)
        if name in after and after[name] != before.get(name):
            wanted = after[name]
            reference.qualified_only = bool(wanted.get("qualifiedOnly"))
            if wanted.get("namespace") and wanted["namespace"] != text(reference.namespace or ""):
                reference.namespace = wanted["namespace"]
            if wanted.get("redirection") != before.get(name, {}).get("redirection"):
                reference.set_redirection(wanted.get("redirection", ""))


def _by_name(libraries):
    # type: (List[Dict[Text, Any]]) -> Dict[Text, Dict[Text, Any]]
    return {library["name"]: library for library in libraries}


def _same(a, b):
    # type: (List[Dict[Text, Any]], List[Dict[Text, Any]]) -> bool
    first, second = [
        sorted((one["name"], bool(one.get("qualifiedOnly")), one.get("redirection", "")) for one in side)
        for side in (a, b)
    ]
    return first == second


Field("libraries", ["library_manager"], _read, _write, _same)
