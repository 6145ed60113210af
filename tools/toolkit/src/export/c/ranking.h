#ifdef EVALSMITH_HAS_GAME
#if !EVALSMITH_HAS_POLICY
/* With no policy, a move ranks by the score that it leaves its player. */
static inline int evalsmith_game_rank(evalsmith_game *game, int *moves, int *ranks) {
    int count = evalsmith_game_choices(game, moves);
    for (int i = 0; i < count; i++) {
        evalsmith_game_play(game, moves[i]);
        ranks[i] = -evalsmith_game_score(game);
        evalsmith_game_undo(game);
    }
    return count;
}
#endif

/* Swaps the best-ranked move from `place` on into that place, and returns it. */
static inline int evalsmith_pick(int *moves, int *ranks, int count, int place) {
    int best = place, rank = ranks[place], move;
    for (int i = place + 1; i < count; i++) {
        best = ranks[i] > rank ? i : best;
        rank = ranks[i] > rank ? ranks[i] : rank;
    }
    move = moves[best];
    moves[best] = moves[place], ranks[best] = ranks[place];
    moves[place] = move, ranks[place] = rank;
    return move;
}
#endif
