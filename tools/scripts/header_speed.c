/* Times an exported Reversi header: its first value, and then the leaves of a full-width search. */
#include <stdio.h>
#include <time.h>

#include "evalsmith.h"

static long long leaves;

static int search(const evalsmith_position *position, int depth) {
    evalsmith_position child;
    int best = -10000;
    uint64_t moves = depth ? evalsmith_moves(position->own, position->other) : 0;
    if (!moves) return leaves++, evalsmith_score(position);
    for (; moves; moves &= moves - 1) {
        int square = evalsmith_first(moves), score;
        evalsmith_play(position, &child, square, evalsmith_flips(position->own, position->other, square));
        score = -search(&child, depth - 1);
        if (score > best) best = score;
    }
    return best;
}

/* The arguments are a board of X, O and - with Black to move, and a depth. */
int main(int count, char **arguments) {
    evalsmith_position root;
    uint64_t own = 0, other = 0;
    double first;
    int score;
    if (count != 3) return 2;
    for (int square = 0; square < 64 && arguments[1][square]; square++) {
        own |= (uint64_t)(arguments[1][square] == 'X') << square;
        other |= (uint64_t)(arguments[1][square] == 'O') << square;
    }
    evalsmith_set(&root, own, other);
    score = evalsmith_score(&root);
    first = (double)clock() / CLOCKS_PER_SEC;
    score += search(&root, atoi(arguments[2]));
    printf("%f %f %lld %d\n", first, (double)clock() / CLOCKS_PER_SEC - first, leaves, score);
    return 0;
}
