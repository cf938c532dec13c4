#!/bin/bash
# No command changes a file, though every change that the program makes succeeds.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

need_confinement overlays
. "$HERE/every_command.sh"
export STRICT=1
try_every_command
