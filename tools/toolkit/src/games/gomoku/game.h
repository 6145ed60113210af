#define EVALSMITH_HAS_GAME 1
#define EVALSMITH_MAX_MOVES EVALSMITH_POINT_COUNT

/* A position, and the moves that led to it since it was set. */
typedef struct {
    #if EVALSMITH_LINES
    /* For each side. They are brought up to date only when a score is asked for. */
    evalsmith_accumulator sums[2];
#else
    /* For each side, the sums after each move. They are brought up to date only when a score is asked for. */
    evalsmith_accumulator sums[2][EVALSMITH_POINT_COUNT + 1];
#endif
    evalsmith_board board;
    int played, known[2];
    struct {
        uint64_t counts[2];
        int first_change, winner;
    } history[EVALSMITH_POINT_COUNT + 1];
    evalsmith_change changes[EVALSMITH_POINT_COUNT * EVALSMITH_MOST_CHANGES];
} evalsmith_game;

static inline void evalsmith_game_set(evalsmith_game *game, const int *board, int mover) {
    evalsmith_prepare();
    evalsmith_set_board(&game->board, board, mover);
    game->played = game->history[0].first_change = 0;
    for (int view = 0; view < 2; view++) {
        game->known[view] = 0;
#if EVALSMITH_LINES
        memset(game->sums + view, 0, sizeof *game->sums);
#else
        evalsmith_accumulate(game->sums[view], view, &game->board);
#endif
    }
}

static inline void evalsmith_game_start(evalsmith_game *game) {
    static const int board[EVALSMITH_POINT_COUNT] = {0};
    evalsmith_game_set(game, board, 1);
}

static inline int evalsmith_game_mover(const evalsmith_game *game) { return 1 - 2 * game->board.mover; }

static inline uint64_t evalsmith_game_hash(const evalsmith_game *game) { return game->board.hash ^ (0 - (uint64_t)game->board.mover); }

static inline int evalsmith_has_ended(const evalsmith_board *board) { return board->winner >= 0 || board->stones >= EVALSMITH_MOST_STONES; }

static inline int evalsmith_result(const evalsmith_board *board) { return board->winner < 0 ? 0 : board->winner == board->mover ? 12800 : -12800; }

static inline int evalsmith_game_is_over(const evalsmith_game *game) { return evalsmith_has_ended(&game->board); }

/* Whether the mover would lose by a stone on this empty point, as Black may under renju. */
static inline int evalsmith_game_is_foul(evalsmith_game *game, int move) { return evalsmith_is_foul(&game->board, evalsmith_cell_of(move)); }

static inline void evalsmith_game_play(evalsmith_game *game, int move) {
    evalsmith_board *board = &game->board;
    int cell = evalsmith_cell_of(move), first = game->history[game->played].first_change;
    memcpy(game->history[game->played].counts, board->counts, sizeof board->counts);
    game->history[game->played].winner = board->winner;
    if (board->threats[board->mover][cell] == EVALSMITH_MAKES_FIVE) board->winner = board->mover;
    else if (evalsmith_is_foul(board, cell)) board->winner = 1;
    first += EVALSMITH_KERNEL(evalsmith_place, (board, cell, game->changes + first));
    game->history[++game->played].first_change = first;
    board->mover ^= 1;
}

static inline void evalsmith_game_undo(evalsmith_game *game) {
    evalsmith_board *board = &game->board;
    int played = --game->played;
    const evalsmith_change *first = game->changes + game->history[played].first_change;
    const evalsmith_change *end = game->changes + game->history[played + 1].first_change;
    for (const evalsmith_change *change = first; change < end; change++) {
        int cell = change->cell;
        board->cells[cell] = change->was;
        board->threats[0][cell] = change->threats[0];
        board->threats[1][cell] = change->threats[1];
    }
    memcpy(board->counts, game->history[played].counts, sizeof board->counts);
    board->winner = game->history[played].winner;
    board->mover ^= 1;
    evalsmith_toggle(board, board->mover, first->cell, -1);
    for (int view = 0; view < 2; view++) game->known[view] = game->known[view] < played ? game->known[view] : played;
}

/* Hands the turn to the other side, as a null move does. Call it again to take that back. */
static inline void evalsmith_game_change_sides(evalsmith_game *game) { game->board.mover ^= 1; }

static inline int evalsmith_catch_up_portable(evalsmith_game *game, int16_t *context) {
#if EVALSMITH_LINES
    return evalsmith_estimate(&game->board, game->sums + game->board.mover, context);
#else
    int view = game->board.mover, played = game->played;
    evalsmith_accumulator *sums = game->sums[view];
    for (int move = game->known[view]; move < played; move++) {
        const evalsmith_change *end = game->changes + game->history[move + 1].first_change;
        EVALSMITH_KERNEL(evalsmith_copy, (sums + move + 1, sums + move));
        for (const evalsmith_change *change = game->changes + game->history[move].first_change; change < end; change++)
            evalsmith_recode(sums + move + 1, view, change->cell, change->was.codes, change->codes);
    }
    game->known[view] = played;
    return evalsmith_estimate(&game->board, sums + played, context);
#endif
}
EVALSMITH_CLONE(int, evalsmith_catch_up, (evalsmith_game *game, int16_t *context), (game, context))

static inline int evalsmith_game_score(evalsmith_game *game) {
    return evalsmith_game_is_over(game) ? evalsmith_result(&game->board) : EVALSMITH_KERNEL(evalsmith_catch_up, (game, NULL));
}

static inline int evalsmith_game_moves(const evalsmith_game *game, int *moves) {
    int count = 0;
    for (int point = 0; point < EVALSMITH_POINT_COUNT && !evalsmith_game_is_over(game); point++)
        if (!evalsmith_content(&game->board, evalsmith_cell_of(point))) moves[count++] = point;
    return count;
}

static inline int evalsmith_as_points(int *cells, int count) {
    for (int i = 0; i < count; i++) cells[i] = evalsmith_point_of(cells[i]);
    return count;
}

/* A five or its block, an open four, the answers to a three, or else the points near a stone. None is a foul. */
static inline int evalsmith_game_choices(evalsmith_game *game, int *moves) {
    return evalsmith_game_is_over(game) ? 0 : evalsmith_as_points(moves, evalsmith_list_choices(&game->board, moves));
}

static inline int evalsmith_rank_portable(evalsmith_game *game, const int16_t *context, int *moves, int *ranks) {
    int count = evalsmith_list_choices(&game->board, moves);
    for (int i = 0; i < count; i++) ranks[i] = evalsmith_rank_cell(&game->board, context, moves[i]);
    evalsmith_as_points(moves, count);
#ifdef EVALSMITH_POINT_LANES
    /* The end of the context is for the sums of the move's point. */
    context += EVALSMITH_CONTEXT - EVALSMITH_POINT_LANES;
    for (int i = 0; i < count; i++) {
        const int16_t *sums = game->sums[game->board.mover].points[moves[i]] + EVALSMITH_FIRST_POINT_LANE;
        ranks[i] += EVALSMITH_KERNEL(evalsmith_dot, (sums, context, EVALSMITH_POINT_LANES)) >> EVALSMITH_POINT_SHIFT;
    }
#endif
    return count;
}
#if EVALSMITH_RENJU
/* The test for fouls calls itself, and so cannot be inlined. */
#define evalsmith_rank_avx2 evalsmith_rank_portable
#else
EVALSMITH_CLONE(int, evalsmith_rank, (evalsmith_game *game, const int16_t *context, int *moves, int *ranks), (game, context, moves, ranks))
#endif

static inline int evalsmith_game_rank(evalsmith_game *game, int *moves, int *ranks) {
    int16_t context[EVALSMITH_CONTEXT + 1] = {0};
    if (evalsmith_game_is_over(game)) return 0;
    if (EVALSMITH_CONTEXT > 0) EVALSMITH_KERNEL(evalsmith_catch_up, (game, context));
    return EVALSMITH_KERNEL(evalsmith_rank, (game, context, moves, ranks));
}

/* The threat that a stone of `color`, 1 or -1, would make on a point: one of EVALSMITH_MAKES_..., or 0. */
static inline int evalsmith_game_threat(const evalsmith_game *game, int color, int move) {
    return game->board.threats[color != 1][evalsmith_cell_of(move)];
}

/* The number of points on which `color` makes just this threat. */
static inline int evalsmith_game_count_threats(const evalsmith_game *game, int color, int threat) {
    return evalsmith_count(&game->board, color != 1, threat);
}

/* Lists the points on which `color` makes this threat or a stronger one, and returns their number. */
static inline int evalsmith_game_list_threats(const evalsmith_game *game, int color, int least, int *moves) {
    return evalsmith_as_points(moves, evalsmith_list_threats(&game->board, color != 1, least, moves));
}

static inline int evalsmith_afresh_portable(const int *points, int mover) {
    evalsmith_board board;
    evalsmith_set_board(&board, points, mover);
    return evalsmith_has_ended(&board) ? evalsmith_result(&board) : evalsmith_estimate_afresh(&board);
}
EVALSMITH_CLONE(int, evalsmith_afresh, (const int *points, int mover), (points, mover))

static inline float evalsmith_evaluate(const int *board, int mover) {
    evalsmith_prepare();
    return (float)EVALSMITH_KERNEL(evalsmith_afresh, (board, mover)) / 128;
}
