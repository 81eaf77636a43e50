#!/usr/bin/env bash
# Lints all Python, and checks its types as Python 2.7 and as Python 3.
set -euo pipefail
source .ci/install.sh

# Later releases of mypy dropped Python 2.7.
tools=$(conda_env python-lint python=3.9 mypy=0.961 typed-ast ruff)/bin

"$tools/ruff" check .
for folder in bridge server/virtual/host; do
  "$tools/mypy" --py2 "$folder"
  "$tools/mypy" "$folder"
done

# IronPython refuses a source file with any other character.
if LC_ALL=C grep -rnP '[^\x00-\x7F]' --include='*.py' bridge server/virtual/host; then
  echo "The Python sources must be ASCII." >&2
  exit 1
fi
