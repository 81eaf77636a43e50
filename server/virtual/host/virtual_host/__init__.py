"""The Python side of the virtual IDE. It runs on Python 3, CPython 2.7, pythonnet and IronPython 2.7."""
