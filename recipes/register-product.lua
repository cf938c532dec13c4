-- A matrix product with its operands packed and a tile of the result kept in vector registers.
-- Each sum keeps its order, so the results are the same.
--
--     whet tune product.c --recipe register-product
whet.version(1)

local function tile_registers(nest)
  local bytes = whet.machine.vector_bytes
  local registers = bytes == 64 and 32 or 16
  local rows = whet.choice("rows", { 6, 4, 8, 12 })
  local vectors = whet.choice("vectors", { 2, 3, 4 }, bytes == 64 and 4 or 2)
  -- Besides the tile, one row of the right operand and one element of the left need registers.
  whet.require((rows + 1) * vectors + 1 <= registers, "the tile does not fit the registers")
  local shape = {
    rows = rows,
    vectors = vectors,
    depth = whet.power_of_two("depth", 64, 512, 256),
    width = whet.power_of_two("width", 256, 4096, 1024),
  }
  local function after_distributing()
    nest:try("expand")
    nest:apply("distribute"):apply("register-tile", shape)
  end
  if not nest:try("register-tile", shape) then
    whet.try(after_distributing)
  end
end

if not ... then
  whet.nests({ depth = 3 }, tile_registers)
end
return tile_registers
