"""The part of ctrlx-mcp that runs inside the IDE. ASCII only; valid on IronPython 2.7 and Python 3."""
