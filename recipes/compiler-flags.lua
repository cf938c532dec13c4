-- Tunes the compiler's own options and changes no source. It suits gcc, gfortran and clang.
--
--     whet tune --build make --run ./program --recipe compiler-flags
whet.version(1)

local function choose_flags()
  local flags = { whet.choice("level", { "-O3", "-O2" }) }
  if whet.switch("unroll", false) then
    table.insert(flags, "-funroll-loops")
  end
  if not whet.switch("vectorize", true) then
    table.insert(flags, "-fno-tree-vectorize")
  elseif whet.machine.architecture == "x86_64" then
    local width = whet.choice("vector_bits", { "default", 128, 256, 512 })
    table.insert(flags, width ~= "default" and "-mprefer-vector-width=" .. width or "")
  end
  if whet.switch("align_loops", false) then
    table.insert(flags, "-falign-loops=64")
  end
  whet.build({ flags = flags })
end

if not ... then
  choose_flags()
end
return choose_flags
