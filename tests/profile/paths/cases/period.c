// run: paths -k 3 --json --routine walk
// expect: json .routines[0].sequences | map(select(.paths | length == 3) | select(.count > 900) | .paths | map(index(14) != null)) | sort == [[false,false,true],[false,true,false],[true,false,false]]
// expect: json .routines[0].loops == [{"line": 12, "entries": 1, "iterations": 3000}]
// run: paths -k 3
// expect: contains 13 (i % 3 == 0: true) 14
/* In `walk`, one iteration in three takes the first branch. An acyclic profile shows only that
 * ratio; with k = 3 the order shows: first, second, second, and never first twice running. */
#include <stdio.h>

static long walk(int n) {
    long total = 0;
    for (int i = 0; i < n; i++) {
        if (i % 3 == 0)
            total += i;
        else
            total -= 1;
    }
    return total;
}

int main(void) {
    printf("%ld\n", walk(3000));
    return 0;
}
