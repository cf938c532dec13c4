whet.version(1)
whet.nest({ routine = "diffuse" }, function(nest)
  nest:apply("tile", {
    size = {
      whet.power_of_two("steps", 2, 32, 8),
      whet.power_of_two("rows", 4, 64, 16),
      whet.power_of_two("columns", 16, 512, 64),
    },
  })
end)
