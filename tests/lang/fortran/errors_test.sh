#!/bin/bash
# A syntax error gives its file, line and column, and a caret.
. "$(dirname "$0")/../../support/lib.sh"

# rejects FILE PLACE MESSAGE LINE...
rejects() {
    printf '%s\n' "${@:4}" >"$1"
    run_status 1 whet apply "$1" --passes unroll
    assert_contains stderr "$1:$2: error: $3"
    assert_matches stderr '^ *\^$'
}

rejects open.f90 2:5 'this bracket is not closed' 'program p' 'x = (1 + 2' 'end'
rejects stray.f90 1:6 'this bracket closes nothing' 'x = 1)' 'end'
rejects value.f90 1:9 'a value must come here' 'x = 1 + * 2' 'end'
rejects string.f90 1:10 'this string is not closed' "print *, 'abc" 'end'
rejects loop.f90 1:1 'END DO is missing' 'do i = 1, 2' 'end'
rejects branch.f90 2:3 'END IF is missing' 'do i = 1, 2' '  if (i > 1) then' 'end do' 'end'
rejects extra.f90 2:1 'this END matches no open construct' 'x = 1' 'end do' 'end'
rejects exit.f90 1:1 'this statement is not inside the loop' 'exit' 'end'
rejects short.f90 1:1 'the file ends before the END' 'subroutine s' 'x = 1'
rejects jump.f 1:7 'no statement has the label 5' '      GO TO 5' '      END'
rejects terminal.f 1:7 'no statement with the label 9 ends' '      DO 9 I = 1, 2' '      END'
rejects twice.f 2:5 'the label 1 is defined twice' '    1 X = 1' '    1 X = 2' '      END'
rejects free.f 1:1 'only a label may stand in columns 1 to 5' 'x = 1' 'end'

rejects long.f 1:11 'this bracket is not closed; if the file has long lines' \
    "      X = ($(printf '1 + %.0s' {1..20})1)" '      END'
run whet apply long.f --passes unroll --flags -ffixed-line-length-132
