# The copies and computations whose middle lies inside each mark.
.regions as $regions
| [.marks[] as $mark
   | {($mark.name): [$regions[]
      | select((.start_ms + .end_ms) / 2 | . > $mark.start_ms and . < $mark.end_ms)
      | {copy: "copy", scalar: "compute", vector: "compute"}[.kind] // empty]}]
| add
