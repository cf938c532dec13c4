#!/bin/bash
# No command changes a file where namespaces are denied, with or without privileges.
. "$(dirname "$0")/start.sh"
. "$HERE/machines.sh"

deny namespaces
need_confinement Landlock
. "$HERE/every_command.sh"
try_every_command
rm -r ./*
drop_root "$OTHER_DISK"
try_every_command
