"""Exports and imports. The calls that are known to work all take a file."""
from __future__ import unicode_literals

import io
import os
import shutil
import tempfile
from contextlib import contextmanager

MYPY = False
if MYPY:
    from typing import Any, Iterator, List, Text


@contextmanager
def scratch_file(name, content=None):
    # type: (Text, Any) -> Iterator[Text]
    folder = tempfile.mkdtemp(prefix="ctrlx_")
    try:
        path = os.path.join(folder, name)
        if content is not None:
            with open(path, "wb") as file:  # With io.open, a full disk would end the IDE when .NET finalizes it.
                file.write(content)
        yield path
    finally:
        shutil.rmtree(folder, True)


def export_xml(project, nodes, recursive, folders):
    # type: (Any, List[Any], bool, bool) -> Text
    with scratch_file("export.xml") as path:
        project.export_xml(nodes, path, recursive, folders, True)
        with io.open(path, encoding="utf-8-sig", newline="") as file:
            return file.read()


def export_native(node):
    # type: (Any) -> bytes
    with scratch_file("object.export") as path:
        node.export_native(path, True)
        with io.open(path, "rb") as file:
            return file.read()


def import_native(parent, data):
    # type: (Any, bytes) -> None
    with scratch_file("object.export", data) as path:
        parent.import_native(path)
