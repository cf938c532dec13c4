whet.version(1)
whet.nest({ routine = "eliminate" }, function(nest)
  nest:apply("tile", {
    size = {
      whet.power_of_two("pivots", 4, 64, 32),
      whet.power_of_two("rows", 4, 64, 32),
      whet.power_of_two("columns", 16, 512, 32),
    },
  })
end)
