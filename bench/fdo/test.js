// What the interpreter is timed on: other programs than those of train.js.
function queens(row, columns, n) {
    if (row === n) return 1;
    var ways = 0;
    for (var column = 0; column < n; column++) {
        var isFree = true;
        for (var above = 0; above < row && isFree; above++)
            isFree = columns[above] !== column && Math.abs(columns[above] - column) !== row - above;
        columns[row] = column;
        if (isFree) ways += queens(row + 1, columns, n);
    }
    return ways;
}

function distance(a, b) {
    var last = [], i, j;
    for (j = 0; j <= b.length; j++) last.push(j);
    for (i = 1; i <= a.length; i++) {
        var next = [i];
        for (j = 1; j <= b.length; j++) {
            var best = last[j - 1] + (a.charCodeAt(i - 1) === b.charCodeAt(j - 1) ? 0 : 1);
            if (last[j] + 1 < best) best = last[j] + 1;
            next[j] = next[j - 1] + 1 < best ? next[j - 1] + 1 : best;
        }
        last = next;
    }
    return last[b.length];
}

function insert(node, key) {
    if (!node) return {key: key, low: null, high: null};
    if (key < node.key) node.low = insert(node.low, key);
    else node.high = insert(node.high, key);
    return node;
}

function main(size) {
    var total = 0;
    for (var round = 0; round < size; round++) {
        var root = null, a = '', b = '';
        for (var i = 0; i < 600; i++) root = insert(root, i * 7919 % 1009);
        for (i = 0; i < 30; i++) { a += i * i % 97; b += i * 31 % 89; }
        total += queens(0, [], 7) + distance(a, b) + root.high.key;
    }
    return total;
}
