#!/usr/bin/env bash
# The tunnel with the real OpenSSH client, against the hub and against a real sshd.
set -euo pipefail
source .ci/install.sh

apt_install openssh-client openssh-server
npx vitest run --project heavy tests/heavy/link/openssh
