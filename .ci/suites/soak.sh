#!/usr/bin/env bash
# A short soak with faults, and the proof that each of its checks can fail.
set -euo pipefail
source .ci/install.sh

apt_install openssh-client
npx vitest run --project heavy tests/heavy/soak
