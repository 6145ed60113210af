#if EVALSMITH_HAS_POLICY
/* For each empty point: 1 if it is beside the mover's stones, plus 2 beside the opponent's; plus 4 if it has two empty
 * neighbours, or 8 if it has more. */
static inline const int16_t *evalsmith_enclosures(int16_t *padded, const evalsmith_board *board) {
    evalsmith_points empty = evalsmith_empty(board), planes[4];
    evalsmith_points left = empty << 1, right = empty >> 1, above = empty << EVALSMITH_PITCH, below = empty >> EVALSMITH_PITCH;
    evalsmith_points two = (left & right) | (above & below) | ((left | right) & (above | below));
    evalsmith_points more = (left & right & (above | below)) | (above & below & (left | right));
    planes[0] = empty & evalsmith_beside(board->own);
    planes[1] = empty & evalsmith_beside(board->other);
    planes[2] = empty & two & ~more;
    planes[3] = empty & more;
    return evalsmith_digits(padded, planes);
}

/* A move has three rows: for what is beside it, for how near its empty neighbours are to being eyes, and for its corners. */
static inline int evalsmith_rank_portable(const evalsmith_board *board, const int16_t *context, const int *moves, int *ranks, int count) {
    const int pitch = EVALSMITH_PITCH;
    evalsmith_points mine = evalsmith_legal(board, board->own, board->other), theirs = evalsmith_legal(board, board->other, board->own);
    int16_t padded[2][EVALSMITH_CELLS + 2 * EVALSMITH_PADDING], arms[EVALSMITH_CELLS], eyes[EVALSMITH_CELLS], corners[EVALSMITH_CELLS];
    const int16_t *states = evalsmith_states_of(padded[0], board, mine, theirs);
    EVALSMITH_KERNEL(evalsmith_fours, (arms, states, -1, 1, -pitch, pitch));
    EVALSMITH_KERNEL(evalsmith_fours, (eyes, evalsmith_enclosures(padded[1], board), -1, 1, -pitch, pitch));
    EVALSMITH_KERNEL(evalsmith_fours, (corners, states, -pitch - 1, pitch + 1, 1 - pitch, pitch - 1));
    for (int i = 0; i < count; i++) {
        int cell = moves[i] + moves[i] / EVALSMITH_SIZE, is_shared = states[cell] == 4;
        ranks[i] = evalsmith_logit(context, is_shared * EVALSMITH_FOURS + arms[cell], 2 * EVALSMITH_FOURS + eyes[cell], 3 * EVALSMITH_FOURS + corners[cell]);
    }
    return count;
}
EVALSMITH_CLONE(int, evalsmith_rank, (const evalsmith_board *board, const int16_t *context, const int *moves, int *ranks, int count), (board, context, moves, ranks, count))

static inline int evalsmith_game_rank(evalsmith_game *game, int *moves, int *ranks) {
    int16_t context[EVALSMITH_CONTEXT + 1] = {0};
    int count = evalsmith_game_choices(game, moves);
    if (EVALSMITH_CONTEXT > 0 && count > 0) EVALSMITH_KERNEL(evalsmith_estimate, (evalsmith_game_board(game), context));
    return EVALSMITH_KERNEL(evalsmith_rank, (evalsmith_game_board(game), context, moves, ranks, count));
}
#endif
