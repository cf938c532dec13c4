#!/bin/bash
# No command changes a file when whet has no privileges.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

. "$HERE/every_command.sh"
drop_root "$OTHER_DISK"
need_confinement overlays
export STRICT=1
try_every_command
