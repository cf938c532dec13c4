# The share of the marked time that has the kind for which its mark is named. The input is the JSON
# of a run and $csv its table. Bins in which the program was only preempted are left out.
[$csv | split("\n")[1:-1][] | split(",")
 | select(.[4] != "\"\"" or .[6] != "0") | {at: (.[0] | tonumber), kind: .[3]}] as $bins
| [.marks[] as $mark | $bins[] | select(.at >= $mark.start_ms and .at < $mark.end_ms)
   | if .kind == $mark.name then 1 else 0 end]
| add / length
