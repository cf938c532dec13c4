-- For columns.c: a space of eight points, half of which sweep in storage order.
whet.version(1)
whet.nest({ name = "sweep", routine = "sweep" }, function(nest)
  if whet.choice("plan", { "keep", "turn" }) == "turn" then
    nest:apply("interchange", { order = "t:i:j" })
  end
  local size = whet.power_of_two("size", 64, 512, 512)
  if size < 512 then
    nest:apply("tile", { size = { 0, size, size } })
  end
end)
