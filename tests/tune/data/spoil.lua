-- Turns each addition to a variable into a subtraction, in every nest that has one.
whet.version(1)
whet.pass({ name = "spoil", pattern = "$x += $y;", template = "$x -= $y;" })
whet.pass({ name = "spoil-sum", pattern = "$x = $x + $y;", template = "$x = $x - $y;" })

whet.nests({}, function(nest)
  if not nest:try("spoil") then
    nest:try("spoil-sum")
  end
end)
