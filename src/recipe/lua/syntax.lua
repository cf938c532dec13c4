-- The parser of patterns and templates: a small part of C, with $holes. It serves every language.
local _, import = ...
local check = import("check")

local TOKENS = {
  { "hole", "^%$([%a_][%w_]*)" },
  { "name", "^([%a_][%w_]*)" },
  { "real", "^(%d+%.?%d*[eEdD][+-]?%d+f?)" },
  { "real", "^(%d+%.%d*f?)" },
  { "integer", "^(%d+)" },
  { "text", '^("[^"\n]*")' },
  { "text", "^('[^'\n]*')" },
  { "sign", "^([-+*/%%<>=!]=)" },
  { "sign", "^(%+%+)" },
  { "sign", "^(%-%-)" },
  { "sign", "^(&&)" },
  { "sign", "^(||)" },
  { "sign", "^(<<)" },
  { "sign", "^(>>)" },
  { "sign", "^([-+*/%%<>=!&|^~?:;,(){}%[%]])" },
}

local BINDING = {}
local LEVELS = { "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %" }
for level, signs in ipairs(LEVELS) do
  for sign in signs:gmatch("%S+") do
    BINDING[sign] = level
  end
end

local CONVERSIONS = { int = true, long = true, float = true, double = true }

local function token_at(text, at)
  for _, rule in ipairs(TOKENS) do
    local _, last, word = text:find(rule[2], at)
    if last then
      return { kind = rule[1], word = word, at = at }, last + 1
    end
  end
  return { kind = "stray", word = text:sub(at, at), at = at }, at + 1
end

local function tokenize(text)
  local tokens, at = {}, text:find("%S")
  while at do
    if text:find("^//", at) then
      at = text:find("\n", at) or #text + 1
    else
      tokens[#tokens + 1], at = token_at(text, at)
    end
    at = text:find("%S", at)
  end
  tokens[#tokens + 1] = { kind = "end", at = #text + 1 }
  return tokens
end

local Parser = {}
Parser.__index = Parser

function Parser:peek(ahead)
  return self.tokens[math.min(self.at + (ahead or 0), #self.tokens)]
end

function Parser:next()
  self.at = self.at + 1
  return self:peek(-1)
end

function Parser:is(word, ahead)
  local token = self:peek(ahead)
  return token.word == word and token.kind ~= "hole"
end

function Parser:take(word)
  return self:is(word) and self:next()
end

function Parser:fail(wanted)
  local rest = self.text:match("^[^\r\n]*", self:peek().at):sub(1, 40)
  local place = rest == "" and "at its end" or ("before '%s'"):format(rest)
  check.fail("this pattern or template needs %s %s", wanted, place)
end

function Parser:expect(word)
  return self:take(word) or self:fail(("'%s'"):format(word))
end

-- list: [item {',' item}] ')'
function Parser:list(item)
  local items = {}
  while not self:take(")") do
    if #items > 0 then
      self:expect(",")
    end
    items[#items + 1] = item(self)
  end
  return items
end

-- variable: name | hole
function Parser:variable()
  local token = self:peek()
  if token.kind ~= "name" and token.kind ~= "hole" then
    self:fail("a name or a $hole")
  end
  return { kind = self:next().kind, name = token.word }
end

-- change: variable '=' expression
function Parser:change()
  local variable = self:variable()
  self:expect("=")
  return { variable = variable, value = self:expression() }
end

-- subscripts: {'[' expression ']'}
function Parser:subscripts()
  local subscripts = {}
  while self:take("[") do
    subscripts[#subscripts + 1] = self:expression()
    self:expect("]")
  end
  return subscripts
end

-- type: variable | 'typeof' '(' expression ')'
function Parser:type()
  if not self:take("typeof") then
    local variable = self:variable()
    return variable.kind == "name" and variable.name or variable
  end
  self:expect("(")
  local like = self:expression()
  self:expect(")")
  return like
end

-- primary: number | text | '(' expression ')' | variable ['(' list ')'] subscripts
function Parser:primary()
  local token = self:peek()
  if token.kind == "integer" or token.kind == "real" or token.kind == "text" then
    return { kind = self:next().kind, word = token.word }
  elseif self:take("(") then
    local inner = self:expression()
    self:expect(")")
    return inner
  elseif token.kind ~= "name" and token.kind ~= "hole" then
    self:fail("an expression")
  end
  local tree = self:variable()
  if self:take("(") then
    if self:is("=", 1) then
      tree = { kind = "substitution", code = tree, changes = self:list(self.change) }
    else
      tree = { kind = "call", routine = tree, operands = self:list(self.expression) }
    end
  end
  local subscripts = self:subscripts()
  return #subscripts > 0 and { kind = "element", array = tree, subscripts = subscripts } or tree
end

-- unary: ('-' | '!' | '~' | '&' | '*') unary | '(' type ')' unary | primary
function Parser:unary()
  local token = self:peek()
  if token.kind == "sign" and token.word:find("^[-!~&*]$") then
    return { kind = "unary", op = self:next().word, operands = { self:unary() } }
  elseif self:is("(") and (self:is("typeof", 1) or CONVERSIONS[self:peek(1).word]) then
    self:next()
    local type = self:type()
    self:expect(")")
    return { kind = "convert", type = type, operands = { self:unary() } }
  end
  return self:primary()
end

function Parser:binary(level)
  local left = self:unary()
  while self:peek().kind == "sign" and (BINDING[self:peek().word] or 0) >= level do
    local op = self:next().word
    left = { kind = "binary", op = op, operands = { left, self:binary(BINDING[op] + 1) } }
  end
  return left
end

-- expression: binary ['?' expression ':' expression]
function Parser:expression()
  local condition = self:binary(1)
  if not self:take("?") then
    return condition
  end
  local first = self:expression()
  self:expect(":")
  return { kind = "conditional", op = "?", operands = { condition, first, self:expression() } }
end

function Parser:counter(counter)
  if self:peek().word ~= counter.name then
    self:fail("the loop's counter")
  end
  self:next()
end

-- step: '++' | '--' | ('+=' | '-=') expression
function Parser:step()
  local sign = self:take("++") or self:take("--") or self:take("-=") or self:expect("+=")
  local size = sign.word:find("=") and self:expression() or { kind = "integer", word = "1" }
  return sign.word:find("-", 1, true) and { kind = "unary", op = "-", operands = { size } } or size
end

-- loop: '(' variable '=' expression ';' variable compare binary ';' variable step ')' statement
function Parser:loop(is_simd)
  self:expect("(")
  local loop = { kind = "loop", is_statement = true, is_simd = is_simd, counter = self:variable() }
  self:expect("=")
  loop.first = self:expression()
  self:expect(";")
  self:counter(loop.counter)
  loop.compare = (self:take("<=") or self:take(">=") or self:take(">") or self:expect("<")).word
  loop.limit = self:binary(BINDING["<"] + 1)
  self:expect(";")
  self:counter(loop.counter)
  loop.step = self:step()
  self:expect(")")
  loop.body = self:statement()
  return loop
end

-- branch: '(' expression ')' statement ['else' statement]
function Parser:branch()
  self:expect("(")
  local branch = { kind = "if", is_statement = true, condition = self:expression() }
  self:expect(")")
  branch.body = self:statement()
  branch.otherwise = self:take("else") and self:statement() or nil
  return branch
end

-- declaration: type name subscripts ['=' expression] ';'
function Parser:declaration()
  local declaration = { kind = "declare", is_statement = true, type = self:type() }
  declaration.target = self:variable()
  declaration.extents = self:subscripts()
  declaration.value = self:take("=") and self:expression() or nil
  self:expect(";")
  return declaration
end

-- simple: expression [('=' | '+=' | ...) expression] ';'. At the very end the ';' may be left out.
function Parser:simple()
  local tree = self:expression()
  local token = self:peek()
  if token.kind == "sign" and token.word:find("^[-+*/%%]?=$") then
    local op = #self:next().word == 2 and token.word:sub(1, 1) or nil
    tree = { kind = "assign", op = op, target = tree, value = self:expression() }
  elseif token.kind == "end" and self.is_first then
    return tree
  else
    tree = { kind = "evaluate", value = tree }
  end
  if self:peek().kind ~= "end" then
    self:expect(";")
  end
  tree.is_statement = true
  return tree
end

function Parser:block(closer)
  local block = { kind = "block", is_statement = true, items = {} }
  while self:peek().kind ~= "end" and not self:is("}") do
    self.is_first = not closer and #block.items == 0
    block.items[#block.items + 1] = self:statement()
  end
  if closer then
    self:expect(closer)
  elseif self:peek().kind ~= "end" or #block.items == 0 then
    self:fail("a statement")
  end
  return block
end

-- statement: ['simd'] 'for' loop | 'if' branch | '{' {statement} '}' | declaration | simple
function Parser:statement()
  local first, second = self:peek().kind, self:peek(1).kind
  local is_simd = self:is("for", 1) and self:take("simd") and true
  if self:take("for") then
    self.is_first = false
    return self:loop(is_simd)
  elseif self:take("if") then
    self.is_first = false
    return self:branch()
  elseif self:take("{") then
    return self:block("}")
  elseif self:is("typeof") or (first == "name" or first == "hole") and second == "name" then
    return self:declaration()
  end
  return self:simple()
end

local trees = {}

-- The tree of an expression, of one statement, or of a block of several.
return function(text)
  if not trees[check.type(text, "string", "a pattern or a template")] then
    local block = setmetatable({ text = text, tokens = tokenize(text), at = 1 }, Parser):block()
    local is_single = #block.items == 1 and block.items[1].kind ~= "declare"
    trees[text] = is_single and block.items[1] or block
  end
  return trees[text]
end
