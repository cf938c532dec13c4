#!/bin/sh
# Stands in for the assembler in a build with gcc's arc counters and -pipe. Each instruction that
# raises a counter by one becomes a site that switch.c can turn off and on, and is listed in the
# section whet_sites. A note leads to that section. Other code, and other processors', is left as it
# is, and counts exactly.
{
    cat <<'MACRO'
.macro whet_site counter
    .ifndef .Lwhet_note
    .pushsection .note.whet, "aG", @note, whet_note, comdat
    .balign 4
.Lwhet_note:
    .long 5, 8, 1
    .asciz "whet"
    .balign 4
    .hidden __start_whet_sites, __stop_whet_sites
    .long __start_whet_sites - ., __stop_whet_sites - .
    .popsection
    .pushsection whet_sites, "aw", @progbits
    .popsection
    .endif
    .p2align 4, 0x90, 1
.Lwhet_site\@:
    incq \counter(%rip)
    .pushsection whet_sites, "aw?", @progbits
    .balign 8
    .long .Lwhet_site\@ - ., \counter - .
    .quad 0
    .popsection
.endm
MACRO
    LC_ALL=C sed -E 's/^\t(lock )?(addq\t[$]1, |incq\t)(([0-9]+\+)?__gcov0\.[^ (]+)\(%rip\)$/\twhet_site \3/'
} | as "$@"
