#!/usr/bin/env bash
# start_bridge.bat under Wine, with a stand-in for each IDE and for ssh.exe.
set -euo pipefail
source .ci/install.sh

apt_install wine wine64 gcc-mingw-w64-x86-64-win32
npx vitest run --project heavy tests/heavy/link/launcher
