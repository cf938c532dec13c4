#!/bin/sh
# manual.sh WHET OUT: writes the man page from the program's own help, so the two cannot differ.
set -eu
whet=$1

verbatim() {
    echo .nf
    sed 's/\\/\\e/g; s/-/\\-/g; s/^/\\\&/'
    echo .fi
}

{
    cat <<END
.TH WHET 1 "" "$("$whet" --version)"
.SH NAME
whet \\- make a program faster and hand back readable source
.SH SYNOPSIS
END
    "$whet" --help | verbatim
    echo .SH COMMANDS
    for command in $("$whet" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
        echo ".SS $command"
        "$whet" "$command" --help | verbatim
    done
    cat <<'END'
.SH EXIT STATUS
0 on success, also when there is nothing to gain; 1 on failure; 2 for a wrong call.
.SH ENVIRONMENT
.TP
.B TMPDIR
Where programs are built and run.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The manual and the examples, in share/doc/whet.
END
} >"$2"
