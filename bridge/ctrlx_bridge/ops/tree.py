"""Reading the project's objects."""
from __future__ import unicode_literals

import base64

from ..errors import text
from ..model import exports, libraries, symbols, tasks  # noqa: F401 (the last three register their fields)
from ..model.mirror import PAGE_CHARACTERS, mirror_of
from ..model.survey import Survey
from ..registry import READ, operation

MYPY = False
if MYPY:
    from typing import Any, Dict, Iterator, List, Optional, Text

    from ..ide import Ide


@operation("tree.project", READ)
def project(ide):
    # type: (Ide) -> Dict[Text, Any]
    return {"project": text(ide.project.path)}


@operation("tree.read", READ)
def read(ide, epoch=None, since=0, scan=None, names=(), applications=False, brief=False, only=None):
    # type: (Ide, Optional[Text], int, Optional[Text], Any, bool, bool, Optional[Text]) -> Iterator[Any]
    mirror = mirror_of(ide)
    edits = None
    while edits != mirror.edits:
        edits = mirror.edits
        survey = Survey(mirror, brief, only=only)
        readings = [survey.named(names)]
        if scan:
            readings.append(survey.everything(scan == "all"))
        if applications:
            readings.append(survey.applications([node for _, node in ide.applications()]))
        for _ in (pause for reading in readings for pause in reading):
            yield None
            if edits != mirror.edits:
                break
    yield dict(mirror.changes(epoch, since), project=ide.project_path)


@operation("tree.export_native", READ)
def export_native(ide, ids):
    # type: (Ide, List[Text]) -> Iterator[Optional[Dict[Text, Any]]]
    found, size = [], 0
    for guid in ids:
        found.append(base64.b64encode(exports.export_native(mirror_of(ide).node(guid))).decode("ascii"))
        size += len(found[-1])
        if size > PAGE_CHARACTERS:
            break
        yield None
    yield {"exports": found}


@operation("tree.export_xml", READ)
def export_xml(ide, ids, recursive):
    # type: (Ide, List[Text], bool) -> Dict[Text, Any]
    ide.guard.refuse_during_pulse()
    nodes = [mirror_of(ide).node(guid) for guid in ids]
    return {"xml": exports.export_xml(ide.project, nodes, recursive, True)}
