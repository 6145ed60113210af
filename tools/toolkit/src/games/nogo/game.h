#define EVALSMITH_HAS_GAME 1
#define EVALSMITH_MAX_MOVES (EVALSMITH_SIZE * EVALSMITH_SIZE)

/* A position, and those before it since it was set. */
typedef struct {
    evalsmith_board boards[EVALSMITH_MAX_MOVES + 1];
    int played, mover;
} evalsmith_game;

static inline void evalsmith_set_board(evalsmith_board *board, const int *points, int mover) {
    static int is_ready;
    if (!is_ready) evalsmith_load(), is_ready = 1;
    memset(board, 0, sizeof *board);
    for (int point = 0; point < EVALSMITH_MAX_MOVES; point++) {
        if (points[point] == mover) board->own |= evalsmith_only(point);
        if (points[point] == -mover) board->other |= evalsmith_only(point);
    }
    evalsmith_count_liberties(board, board->own, board->own);
    evalsmith_count_liberties(board, board->other, board->other);
}

static inline void evalsmith_game_set(evalsmith_game *game, const int *board, int mover) {
    evalsmith_set_board(game->boards, board, mover);
    game->played = 0;
    game->mover = mover;
}

static inline void evalsmith_game_start(evalsmith_game *game) {
    static const int board[EVALSMITH_MAX_MOVES] = {0};
    evalsmith_game_set(game, board, 1);
}

static inline const evalsmith_board *evalsmith_game_board(const evalsmith_game *game) { return game->boards + game->played; }

static inline int evalsmith_game_mover(const evalsmith_game *game) { return game->mover; }

static inline uint64_t evalsmith_hash(evalsmith_points own, evalsmith_points other) {
    return evalsmith_mix(evalsmith_mix((uint64_t)(own >> 64), (uint64_t)own), evalsmith_mix((uint64_t)(other >> 64), (uint64_t)other));
}

static inline uint64_t evalsmith_game_hash(const evalsmith_game *game) {
    return evalsmith_hash(evalsmith_game_board(game)->own, evalsmith_game_board(game)->other);
}

static inline evalsmith_points evalsmith_game_legal(const evalsmith_game *game) {
    const evalsmith_board *board = evalsmith_game_board(game);
    return evalsmith_legal(board, board->own, board->other);
}

static inline int evalsmith_game_is_over(const evalsmith_game *game) { return !evalsmith_game_legal(game); }

static inline void evalsmith_game_play(evalsmith_game *game, int move) {
    evalsmith_board board = game->boards[game->played];
    evalsmith_points stone = evalsmith_only(move), own = board.own | stone;
    board.own = board.other;
    board.other = own;
    evalsmith_count_liberties(&board, stone, board.other);
    evalsmith_count_liberties(&board, evalsmith_beside(stone) & board.own, board.own);
    game->boards[++game->played] = board;
    game->mover = -game->mover;
}

static inline void evalsmith_game_undo(evalsmith_game *game) {
    game->played--;
    game->mover = -game->mover;
}

static inline int evalsmith_game_score(const evalsmith_game *game) { return EVALSMITH_KERNEL(evalsmith_estimate, (evalsmith_game_board(game), NULL)); }

static inline int evalsmith_list_moves(evalsmith_points points, int *moves) {
    int count = evalsmith_list(points, moves);
    for (int i = 0; i < count; i++) moves[i] -= moves[i] / EVALSMITH_PITCH;
    return count;
}

static inline int evalsmith_game_moves(const evalsmith_game *game, int *moves) { return evalsmith_list_moves(evalsmith_game_legal(game), moves); }

/* All but the centre as the first move. Botzone's judge allows that, and course rules do not. */
static inline int evalsmith_game_choices(const evalsmith_game *game, int *moves) {
    evalsmith_points legal = evalsmith_game_legal(game);
    return evalsmith_list_moves(legal == EVALSMITH_ALL ? legal ^ evalsmith_only(EVALSMITH_MAX_MOVES / 2) : legal, moves);
}

static inline float evalsmith_evaluate(const int *points, int mover) {
    evalsmith_board board;
    evalsmith_set_board(&board, points, mover);
    return (float)EVALSMITH_KERNEL(evalsmith_estimate, (&board, NULL)) / 128;
}
