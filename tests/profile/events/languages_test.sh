#!/bin/bash
# Marks from Fortran and Octave, and the copies that Octave makes of strided slices.
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
need_events
need gfortran octave-cli

whet events --mark-source fortran >marked.f90
cat >>marked.f90 <<'END'
use whet_marks
call whet_mark_begin('outer')
call whet_mark_begin('inner part')
call whet_mark_end('inner part')
call whet_mark_end('outer')
call whet_mark_end('never begun')
end
END
gfortran marked.f90 -o marked
run ./marked
run whet events --json -- ./marked
assert_json stdout '[.marks[].name] == ["outer", "inner part"]'
assert_json stdout '.marks[0].start_ms <= .marks[1].start_ms and .marks[1].end_ms <= .marks[0].end_ms'
assert_contains stderr '1 marks were ignored'

shows_slices() {
    run whet events --clock task-clock --json -- octave-cli --norc --no-history "$HERE/data/slices.m"
    jq -c -f "$HERE/data/slices.jq" stdout >work.json
    assert_json work.json '.strided == ["copy", "copy", "compute", "copy", "compute"]'
    assert_json work.json '.contiguous == ["compute", "compute"]'
}
whet events --mark-source octave >whet_mark.m
attempt shows_slices
