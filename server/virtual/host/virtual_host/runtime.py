"""Provides `clr` and `System`: the real ones where the interpreter has them, else stand-ins."""

import importlib
import sys
import types

MYPY = False
if MYPY:
    from typing import Any, Dict


def add_module(name, members):
    # type: (str, Dict[str, Any]) -> None
    module = types.ModuleType(name)
    vars(module).update(members)
    sys.modules[name] = module
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)


def is_real():
    # type: () -> bool
    return not hasattr(sys.modules["clr"], "stand_in")


def install():
    # type: () -> None
    try:
        clr = importlib.import_module("clr")  # type: Any
        clr.AddReference("System.Windows.Forms")
        clr.AddReference("System.Drawing")
    except ImportError:
        from virtual_host import standin_forms, standin_system

        for name, members in standin_system.MODULES + standin_forms.MODULES:
            add_module(name, members)
