whet.version(1)
whet.nest({ routine = "multiply" }, function(nest)
  nest:apply("register-tile", {
    rows = whet.choice("rows", { 1, 2, 3, 4, 6, 8, 12, 16 }, 4),
    vectors = whet.choice("vectors", { 1, 2, 3, 4, 6 }, 2),
    depth = whet.power_of_two("depth", 16, 256, 64),
  })
end)
