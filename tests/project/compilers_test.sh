#!/bin/bash
# Each family of compilers gets whet's flags in its own spelling.
. "$(dirname "$0")/../support/lib.sh"

echo 'int main(void) { return 0; }' >empty.c

# stand_in BANNER REJECTED NEEDED: cc, but for the flags that it rejects and needs when compiling.
stand_in() {
    cat >compiler <<SCRIPT
#!/bin/bash
[[ \$1 != --version ]] || exec echo '$1'
[[ " \$* " != *' $2 '* ]] || { echo 'unknown option $2'; exit 1; }
[[ " \$* " != *' -c '* || " \$* " == *' $3 '* ]] || { echo 'no $3'; exit 1; }
words=()
for word; do [[ \$word == -@(tp=*|gopt|xHost|qopenmp-simd) ]] || words+=("\$word"); done
exec cc "\${words[@]}"
SCRIPT
    chmod +x compiler
    run whet profile empty.c --cc ./compiler
}

stand_in 'Debian flang-new version 19.1.7' -fopenmp-simd -O3
stand_in 'nvc 24.1-0 NVIDIA Compilers and Tools' -g1 -gopt
stand_in 'Intel(R) oneAPI DPC++/C++ Compiler 2024.0.0' -march=native -xHost
stand_in 'some other compiler' -xHost -fopenmp-simd
