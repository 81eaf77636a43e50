#!/usr/bin/env bash
# The review panel in a real browser.
set -euo pipefail
source .ci/install.sh

apt_install chromium fonts-dejavu-core
npx vitest run --project heavy tests/heavy/panel
