#!/usr/bin/env bash
# The heat pump, from an empty project to a running virtual controller.
set -euo pipefail

npx tsx tooling/build-heat-pump.ts
