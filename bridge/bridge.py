"""Starts the ctrlx-mcp bridge in this IDE, replacing one that is already running.

start_bridge.bat runs this file. For an IDE that is already open, attach.py runs it, and detach.py runs it with the
global CTRLX_MCP_STOP set, which only stops the bridge.
"""
import os
import sys


def find_bridge_folder():
    # type: () -> str
    # Some IDEs leave __file__ undefined, and one that was opened by hand lacks the launcher's environment.
    scripts = [globals().get("__file__"), find_bridge_folder.__code__.co_filename] + getattr(sys, "argv", [])[:1]
    folders = [os.path.dirname(os.path.abspath(script)) for script in scripts if script and os.path.isfile(script)]
    if os.environ.get("CTRLX_MCP_DIR"):
        folders.insert(0, os.path.join(os.environ["CTRLX_MCP_DIR"], "bridge"))
    for folder in folders:
        if os.path.isdir(os.path.join(folder, "ctrlx_bridge")):
            return folder
    raise RuntimeError("Cannot find the bridge's files. Start the IDE with start_bridge.bat, or run attach.py.")


def main():
    # type: () -> None
    folder = find_bridge_folder()
    if folder in sys.path:
        sys.path.remove(folder)
    sys.path.insert(0, folder)

    from ctrlx_bridge import dotnet

    dotnet.stop_running_bridge()
    if globals().pop("CTRLX_MCP_STOP", False):
        return
    # The engine keeps modules between runs, which would hide an update.
    # Python 2 empties a module that nothing refers to, and the old bridge's threads are still sending its last replies.
    names = [name for name in sys.modules if name.split(".")[0] == "ctrlx_bridge"]
    vars(sys)["ctrlx_bridge_replaced"] = [sys.modules.pop(name) for name in names]

    from ctrlx_bridge import service

    service.start(os.path.dirname(folder))


main()
