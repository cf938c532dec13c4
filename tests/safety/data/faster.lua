-- For programs that include slow.h: a change that whet cannot prove, and that always gains.
whet.version(1)
whet.pass({ name = "hurry", pattern = "$y = slow($x);", template = "$y = FAST($x);" })
whet.nest({ name = "step", file = "p.c", routine = "step" }, function(nest)
  nest:apply("hurry")
end)
