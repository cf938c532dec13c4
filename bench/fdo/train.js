// What the interpreter is trained on: calls, objects, arrays, strings and arithmetic.
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

function Tree(depth) {
    this.left = depth > 0 ? new Tree(depth - 1) : null;
    this.right = depth > 0 ? new Tree(depth - 1) : null;
}
Tree.prototype.size = function () {
    return this.left === null ? 1 : 1 + this.left.size() + this.right.size();
};

function primes(limit) {
    var isOut = [], found = 0, i, j;
    for (i = 0; i <= limit; i++) isOut[i] = false;
    for (i = 2; i <= limit; i++) {
        if (isOut[i]) continue;
        found++;
        for (j = i + i; j <= limit; j += i) isOut[j] = true;
    }
    return found;
}

function words(count) {
    var seen = {}, list = [], dice = 7;
    for (var i = 0; i < count; i++) {
        dice = (dice * 75 + 74) % 65537;
        var word = 'w' + (dice & 255);
        if (!seen[word]) list.push(word);
        seen[word] = (seen[word] || 0) + word.charCodeAt(1);
    }
    return list.join(' ').length;
}

function integral(steps) {
    var sum = 0;
    for (var i = 0; i < steps; i++) {
        var x = (i + 0.5) / steps;
        sum += Math.sqrt(1 - x * x);
    }
    return Math.floor(4000 * sum / steps);
}

function main(size) {
    var total = 0;
    for (var i = 0; i < size; i++)
        total += fibonacci(18) + new Tree(10).size() + primes(8000) + words(1500) + integral(4000);
    return total;
}
