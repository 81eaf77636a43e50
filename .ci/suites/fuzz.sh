#!/usr/bin/env bash
# The parsers and the wire on damaged input. CTRLX_MCP_RUNS and CTRLX_MCP_FUZZ_SEED give a longer or another run.
set -euo pipefail

npx vitest run --project heavy tests/heavy/fuzz
