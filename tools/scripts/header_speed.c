/* Times an exported header of any game: its first value, and then plain alpha-beta from the positions of a game. */
#include <stdio.h>
#include <time.h>

#include "evalsmith.h"

static evalsmith_game game;
static long long nodes;

static double seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static int search(int depth, int alpha, int beta, int *best) {
    int moves[EVALSMITH_MAX_MOVES], count = depth ? evalsmith_game_choices(&game, moves) : 0, reply;
    if (!count) return evalsmith_game_score(&game);
    for (int i = 0; i < count && alpha < beta; i++) {
        int score;
        nodes++;
        evalsmith_game_play(&game, moves[i]);
        score = -search(depth - 1, -beta, -alpha, &reply);
        evalsmith_game_undo(&game);
        if (score > alpha) alpha = score, *best = moves[i];
    }
    return alpha;
}

/* It prints the seconds to the first value, those of the searches, and their nodes. */
int main(void) {
    double first;
    evalsmith_game_start(&game);
    evalsmith_game_score(&game);
    first = seconds();
    for (int ply = 0; ply < 40 && !evalsmith_game_is_over(&game); ply++) {
        long long enough = nodes + 10000;
        int best = 0;
        for (int depth = 1; depth < 12 && nodes < enough; depth++) search(depth, -32000, 32000, &best);
        evalsmith_game_play(&game, best);
    }
    printf("%f %f %lld\n", first, seconds() - first, nodes);
    return 0;
}
