# The JSON of `whet fdo --baselines` as a few lines, with 95% intervals.
def places($n): pow(10; $n) as $scale | . * $scale | round / $scale;
def gain: "\(.ratio | places(3))x (\(.low | places(3)) to \(.high | places(3)))";
def percent: 100 * . | places(0);
def share: if . then ", \(.value | percent)% (\(.low | percent) to \(.high | percent))" else "" end;
def more: 100 / . - 100 | places(1);
def cost: "\(.ratio | more)% (\(.high | more) to \(.low | more))";

"\($name): \(.speedup.runs) rounds",
"  instrumented profile  \(.baselines.instrumented | gain)",
"  raw profile           \(.baselines.raw | gain)\(.baselines.raw_share | share)",
"  rectified profile     \(.speedup | gain)\(.baselines.share | share)",
"  cost of instrumenting \(.baselines.instrumenting | cost)",
"  cost of sampling      \(.baselines.collecting | cost)"
