"""The virtual IDE's process: a UI thread with a message loop, on which scripts run against proxies."""

import json
import os

from virtual_host import clock, runtime


def main():
    # type: () -> None
    clock.install()
    runtime.install()
    # These import System, which may only now exist.
    from virtual_host.channel import Channel
    from virtual_host.desktop import Desktop

    port, secret, folder = json.loads(os.environ.pop("CTRLX_VIRTUAL_HOST"))
    os.chdir(folder)
    Desktop(Channel(port, secret + " desktop"), Channel(port, secret + " scripting")).run()


main()
