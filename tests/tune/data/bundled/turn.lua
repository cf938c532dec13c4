-- It names no file, so the bundle has to know the hot one.
whet.version(1)
whet.nest({ name = "sweep", routine = "sweep" }, function(nest)
  nest:apply("interchange")
end)
