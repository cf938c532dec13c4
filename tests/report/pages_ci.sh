#!/bin/bash
# Every page loads in Chromium, needs no other file, keeps hostile text as text, and has a dark form.
. "$(dirname "$0")/../support/lib.sh"
need chromium

hostile='<img src=x onerror=alert(1)>'
sed "s|^void sweep.*|& /* $hostile </table></svg><script>x</script> */|" \
    "$ROOT/tests/tune/data/columns.c" >"$hostile.c"
echo "R = A(1:n) + B(1:n); % $hostile" >"$hostile.m"
run whet optimize "$hostile.c" --flags -O1 --trials 2
cp whet-out/report.html optimize.html
run whet profile "$hostile.c" --no-trips --html profile.html
run whet paths "$hostile.c" --html paths.html
run whet fdo "$hostile.c" --study --seeds 1 --budget 0 --html study.html
run whet explain "$hostile.m" --html explain.html
whet events --html events.html -- sh -c "sleep 0.1 # $hostile" >stdout 2>stderr ||
    assert_contains stderr perf_event

browse() {
    run chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
        --user-data-dir="$PWD/browser" "$@"
}

for page in *.html; do
    browse --dump-dom "file://$PWD/$page"
    assert_contains stdout '</html>'
    [[ $page == study.html ]] || assert_contains stdout '&lt;img src=x'
    ! grep -E '<(img|script|link|iframe)|@import|url\(' stdout || fail "$page has a live element"
    browse --screenshot=light.png "file://$PWD/$page"
    browse --screenshot=dark.png --blink-settings=preferredColorScheme=0 "file://$PWD/$page"
    ! cmp -s light.png dark.png || fail "$page has no dark form"
done
assert_contains optimize.html Roofline
