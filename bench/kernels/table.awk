# Turns lines of "KERNEL TOOL SECONDS CHECKSUM" or "KERNEL TOOL failed" into a table of speedups
# over the first of tool_list. Exits with 1 if that tool or whet failed or computed something else.

function size(x) { return x < 0 ? -x : x }

# Keeps each run's times in order.
function add_time(run, seconds,    i) {
    for (i = ++count[run]; i > 1 && time[run, i - 1] > seconds; i--)
        time[run, i] = time[run, i - 1]
    time[run, i] = seconds
}

function median(run) {
    return (time[run, int((count[run] + 1) / 2)] + time[run, int(count[run] / 2) + 1]) / 2
}

function cell(kernel, tool,    run, base, speedup) {
    run = kernel SUBSEP tool
    base = kernel SUBSEP tools[1]
    if (run in trouble) {
        status = status || tool == "whet" || run == base
        return trouble[run]
    }
    if (!(run in count) || !(base in count) || median(run) == 0)
        return "-"
    if (run == base)
        return sprintf("%.3f s", median(run))
    speedup = median(base) / median(run)
    logs[tool] += log(speedup)
    measured[tool]++
    return sprintf("%.2f", speedup)
}

function share_of_blas(kernel,    whet, blas) {
    whet = kernel SUBSEP "whet"
    blas = kernel SUBSEP "openblas"
    if (!(whet in count) || !(blas in count) || whet in trouble || blas in trouble)
        return ""
    return median(whet) > 0 ? sprintf("  %3.0f%% of OpenBLAS", 100 * median(blas) / median(whet)) : ""
}

BEGIN { tool_count = split(tool_list, tools) }

!($1 in seen) { seen[$1]; kernels[++kernel_count] = $1 }

NF < 4 { trouble[$1, $2] = "failed"; next }

{
    if (!($1 in checksum))
        checksum[$1] = $4
    # Compilers fuse multiplications and additions differently, so the last digits may differ.
    if ($4 !~ /^-?[0-9]/ || size($4 - checksum[$1]) > 1e-9 * size(checksum[$1]))
        trouble[$1, $2] = "differs"
    add_time($1 SUBSEP $2, $3 + 0)
}

END {
    printf "%-20s", "kernel"
    for (t = 1; t <= tool_count; t++)
        printf "%10s", tools[t]
    for (k = 1; k <= kernel_count; k++) {
        printf "\n%-20s", kernels[k]
        for (t = 1; t <= tool_count; t++)
            printf "%10s", cell(kernels[k], tools[t])
        printf "%s", share_of_blas(kernels[k])
    }
    printf "\n%-30s", "geometric mean"
    for (t = 2; t <= tool_count; t++)
        printf "%10s", measured[tools[t]] ? sprintf("%.2f", exp(logs[tools[t]] / measured[tools[t]])) : "-"
    printf "\n%-30s", "kernels in the mean"
    for (t = 2; t <= tool_count; t++)
        printf "%10d", measured[tools[t]]
    print ""
    exit status
}
