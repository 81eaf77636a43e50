#!/usr/bin/env bash
# doctor --ide against the virtual IDE, once for each behaviour that it has to notice.
set -euo pipefail

npx vitest run --project heavy tests/heavy/doctor
