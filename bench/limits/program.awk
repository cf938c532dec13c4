# Writes a Fortran file of at least `lines` lines, in the manner of a simulation code: routines of
# loop nests, branches, calls and scalar arithmetic. Arrays, offsets and bounds are drawn at random.
function pick(choices,    list, count) {
    count = split(choices, list, " ")
    return list[1 + int(rand() * count)]
}

function put(text) {
    printf "%*s%s\n", 2 * depth, "", text
    written++
}

function enter(text) { put(text); depth++ }
function leave(text) { depth--; put(text) }
function loop(counter, last) { enter("do " counter " = " pick("2 2 3") ", " last pick("-1 -1 -2")) }
function near(counter) { return counter pick("+0 +0 +0 +1 -1") }
function plain(text) { gsub(/\+0/, "", text); return text }
function number() { return sprintf("%.3fd0", 0.1 + rand()) }
function line_element() { return plain(pick("x y z") "(" near("i") ")") }
function grid_element() { return plain(pick("a b c") "(" near("i") "," near("j") ")") }
function field_element() { return plain(pick("u v") "(" near("i") "," near("j") "," near("k") ")") }

function vectors(    count) {
    loop("i", "n")
    for (count = pick("1 2 3"); count > 0; count--)
        put(pick("x y z") "(i) = " line_element() " + " number() " * " line_element())
    leave("end do")
}

function stencil() {
    loop("j", "m"); loop("i", "n")
    put("t = " grid_element() " + " grid_element() " - " grid_element())
    put(pick("a b c") "(i,j) = " number() " * t + " line_element())
    leave("end do"); leave("end do")
}

function field() {
    loop("k", "m"); loop("j", "m"); loop("i", "n")
    put("w(i,j,k) = " field_element() " - " field_element() " + s * " field_element())
    leave("end do"); leave("end do"); leave("end do")
}

function product() {
    loop("j", "m"); loop("k", "m"); loop("i", "n")
    put("c(i,j) = c(i,j) + a(i,k) * b(k,j)")
    leave("end do"); leave("end do"); leave("end do")
}

function norm() {
    put("s = 0")
    loop("i", "n")
    enter("if (" line_element() " > " number() ") then")
    put("s = s + " line_element() "**2")
    leave("end if")
    leave("end do")
}

function gather() {
    loop("i", "n")
    put(pick("x y") "(place(i)) = " number() " * z(i)")
    leave("end do")
}

function control() {
    put("! Scales the step, and reports when it has grown too far.")
    put("t = sqrt(abs(s)) + " number() " * " pick("x(1) y(n) a(1,m)"))
    enter("if (t > " number() ") then")
    put("write (*, *) 'step', " routines ", t")
    put("s = s / t")
    leave("end if")
    if (routines > 1)
        put("if (s < 0) call step" (1 + int(rand() * (routines - 1))) "(" arguments ")")
    put("s = max(s, " number() ") + exp(-t)")
}

function routine(    parts, kind) {
    enter("subroutine step" ++routines "(" arguments ")")
    put("implicit none")
    put("integer, intent(in) :: n, m, place(n)")
    put("real(8), intent(inout) :: s, x(n), y(n), z(n), a(n,m), b(n,m), c(n,m)")
    put("real(8), intent(inout) :: u(n,m,m), v(n,m,m), w(n,m,m)")
    put("integer :: i, j, k")
    put("real(8) :: t")
    for (parts = 4 + int(rand() * 10); parts > 0; parts--) {
        kind = rand()
        if (kind < 0.2) vectors()
        else if (kind < 0.4) stencil()
        else if (kind < 0.48) field()
        else if (kind < 0.52) product()
        else if (kind < 0.62) norm()
        else if (kind < 0.68) gather()
        else control()
    }
    leave("end subroutine")
    put("")
}

BEGIN {
    srand(1)
    arguments = "n, m, place, s, x, y, z, a, b, c, u, v, w"
    while (written < lines)
        routine()
}
