-- Passes that run into the driver's refusals.
whet.pass({
  name = "always-guarded",
  pattern = "for ($i = 0; $i < $n; $i++) $body;",
  reach = "outermost",
  rewrite = function(code, holes)
    whet.guard("$n > 0", holes)
    return whet.template("{ $code; }", { code = code }), "guarded it"
  end,
})

whet.pass({
  name = "asks-inner",
  pattern = "for ($i = 0; $i < $n; $i++) $inner;",
  reach = "outermost",
  rewrite = function(_, holes)
    local _, refusal = holes.inner:is_parallel()
    whet.refuse(refusal)
  end,
})
