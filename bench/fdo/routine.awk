# Writes a program whose main has at least `blocks` basic blocks, in nested branches, loops and
# switches, with calls among them.
function pick(n) {
    dice = (dice * 75 + 74) % 65537
    return dice % n
}

function statements(depth,    count) {
    for (count = 1 + pick(3); count > 0; count--)
        statement(depth)
}

function statement(depth,    kind, way) {
    kind = depth > 3 ? pick(2) : pick(8)
    if (kind == 0) {
        print "x = step(x);"
    } else if (kind == 1) {
        printf "x = x * %d + (x >> %d);\n", 3 + 2 * pick(999), 1 + pick(20)
    } else if (kind == 2) {
        printf "for (int i = (x >> %d) & 3; i > 0; i--) {\nx = step(x);\n", 8 + pick(20)
        statements(depth + 1)
        print "}"
        made += 3
    } else if (kind == 3) {
        printf "switch ((x >> %d) & 7) {\n", 8 + pick(20)
        for (way = 0; way < 4; way++) {
            printf "case %d: x = step(x);\n", way
            statement(depth + 1)
            print "break;"
        }
        print "}"
        made += 5
    } else {
        printf "if (((x >> %d) & 255) < %d) {\nx = step(x);\n", 8 + pick(16), 1 + pick(254)
        statements(depth + 1)
        print "} else {"
        statements(depth + 1)
        print "}"
        made += 3
    }
}

BEGIN {
    print "volatile unsigned seen;"
    print "__attribute__((noipa)) unsigned step(unsigned x) { return seen = x * 1664525 + 1013904223; }"
    print "int main(void) {\nunsigned x = 1;\nfor (int round = 0; round < 100000; round++) {"
    while (made < blocks)
        statement(0)
    print "}\nseen = x;\n}"
}
