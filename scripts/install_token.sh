#!/bin/sh
# Pairs this machine with the IDE. The same as `ctrlx-mcp setup`, with the same options.
exec node "$(dirname "$0")/../dist/main.js" setup "$@"
