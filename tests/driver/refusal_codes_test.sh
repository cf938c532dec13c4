#!/bin/bash
# Every code with which whet can refuse is asserted by some test.
. "$(dirname "$0")/../support/lib.sh"

code='[a-z]+(-[a-z]+)*'

# makers FILE...: the functions in them that take a refusal's code, as alternatives.
makers() {
    { grep -hzoP '\b\w+(?=\([^()]*const char \*code\b)' "$@" || true; } | tr '\0' '|'
}

# codes_in FOLDER: the first string in each call of such a function, or both if it is a choice.
codes_in() {
    local headers sources shared file
    mapfile -t headers < <(find "$1" -name '*.h')
    shared=$(makers "${headers[@]}")
    mapfile -t sources < <(grep -rlE --include='*.c' --include='*.lua' --include='*.lua.in' 'refus' "$1")
    for file in "${sources[@]}"; do
        grep -zoP "\\b(($shared$(makers "$file")(?!))\\([^\";]*|whet\\.refuse\\()\\K\"$code\"(\\s*:\\s*\"$code\")*(?=,)" \
            "$file" || true
    done | grep -aoE "$code" | sort -u
}

# asserted_in FOLDER: the codes that a case expects, or that an assertion quotes.
asserted_in() {
    {
        grep -rahoP "expect: refused \\K$code" "$1"
        grep -rahE 'assert|expect' "$1" | grep -aoP "\\[\\K$code(?=\\\\?\\])"
        grep -rahE '(assert|expect).*(refus|code)' "$1" | grep -aoP "[\"']\\K$code(?=[\"'])"
    } | sort -u
}

mkdir -p sample
echo 'Verdict decline(Span span, const char *code, const char *text);' >sample/decline.h
cat >sample/pass.c <<'END'
static bool give_up(Site *site,
                    const char *code) { return refusal_new(site, code, "%s", "text"); }
void f(void) { decline(at(x), is ? "one" : "two-words", "a message"); give_up(site, "own", 0); }
END
assert_equal "$(codes_in sample | xargs)" 'one own two-words'

cp -r "$ROOT/src" code
cp -r "$ROOT/recipes" code/recipes
codes_in code >given
asserted_in "$ROOT/tests" >asserted
assert_contains given dependence
comm -23 given asserted >untested
[[ ! -s untested ]] || fail "no test asserts these refusal codes; add 'expect: refused CODE' to a case" untested
