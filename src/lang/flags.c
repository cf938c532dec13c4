/* The flags that take a separate value, in the compilers of GNU, LLVM, Intel, NVIDIA and Cray. */
#include "lang/flags.h"

#include "base/wordlist.h"

#include <string.h>

const char *flag_value(const StringList *words, int index)
{
    static const char always[] =
        "-o -MF -MT -MQ -MJ -I -D -U -J -L -l -x -B -T -u -z -include -include-pch -imacros"
        " -isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -imultilib"
        " -cxx-isystem --sysroot --gcc-toolchain --config -specs -dumpbase -dumpbase-ext -dumpdir"
        " -aux-info -wrapper -Xlinker -Xclang -Xflang -Xpreprocessor -Xassembler -Xcompiler -mllvm"
        " -mmlir -target --param -module -module-dir -module-suffix -fintrinsic-modules-path"
        " -fp-model -fp-speculation -real-size -integer-size -double-size -assume -convert -names"
        " -diag-disable -diag-enable -diag-error -diag-warning -arch -tune -tp -ccbin -h";
    /* Intel's, whose value may be left out. None of the values holds a dot, as a file's name does.
     */
    static const char sometimes[] =
        "-align -check -warn -debug -stand -heap-arrays -extend-source -extend_source";
    const char *flag = words->items[index];
    const char *next = index + 1 < words->count ? words->items[index + 1] : NULL;
    const bool is_value =
        next && (wordlist_has(always, flag) ||
                 (wordlist_has(sometimes, flag) && !strchr("-@", next[0]) && !strchr(next, '.')));
    return is_value ? next : NULL;
}
