#define EVALSMITH_HAS_GAME 1
/* Four amazons reach at most 35 squares each. */
#define EVALSMITH_MAX_STEPS 140
#define EVALSMITH_MAX_MOVES (EVALSMITH_MAX_STEPS * 35)

/* A move has a byte for each of its squares. */
#define EVALSMITH_MOVE(from, to, arrow) ((from) | (to) << 8 | (arrow) << 16)
#define EVALSMITH_FROM(move) ((move) & 255)
#define EVALSMITH_TO(move) ((move) >> 8 & 255)
#define EVALSMITH_ARROW(move) ((move) >> 16)

/* A position, and those before it since it was set. */
typedef struct {
    evalsmith_board boards[EVALSMITH_CELLS + 1];
    int played, mover;
    /* The policy head's view of the board that it was last asked about. */
    evalsmith_board viewed;
    int16_t context[EVALSMITH_CONTEXT + 1];
} evalsmith_game;

static inline void evalsmith_set_board(evalsmith_board *board, const int *squares, int mover) {
    static int is_ready;
    if (!is_ready) evalsmith_load(), is_ready = 1;
    memset(board, 0, sizeof *board);
    for (int square = 0; square < EVALSMITH_CELLS; square++) {
        board->own |= (evalsmith_squares)(squares[square] == mover) << square;
        board->other |= (evalsmith_squares)(squares[square] == -mover) << square;
        board->empty |= (evalsmith_squares)(squares[square] == 0) << square;
    }
}

static inline void evalsmith_game_set(evalsmith_game *game, const int *board, int mover) {
    memset(game, 0, sizeof *game);
    evalsmith_set_board(game->boards, board, mover);
    game->mover = mover;
}

static inline void evalsmith_game_start(evalsmith_game *game) {
    const int inset = EVALSMITH_SIZE / 2 - 2, last = EVALSMITH_SIZE - 1;
    const int black[4] = {inset, last - inset, inset * EVALSMITH_SIZE, inset * EVALSMITH_SIZE + last};
    int board[EVALSMITH_CELLS] = {0};
    for (int i = 0; i < 4; i++) board[black[i]] = 1, board[EVALSMITH_CELLS - 1 - black[i]] = -1;
    /* Black begins on 8x8, and White on 10x10. */
    evalsmith_game_set(game, board, EVALSMITH_SIZE == 8 ? 1 : -1);
}

static inline const evalsmith_board *evalsmith_game_board(const evalsmith_game *game) { return game->boards + game->played; }

static inline int evalsmith_game_mover(const evalsmith_game *game) { return game->mover; }

static inline uint64_t evalsmith_fold(uint64_t hash, evalsmith_squares squares) {
    return evalsmith_mix(hash + (uint64_t)(squares >> 32 >> 32), (uint64_t)squares);
}

static inline uint64_t evalsmith_hash(const evalsmith_board *board) {
    return evalsmith_fold(evalsmith_fold(evalsmith_fold(0, board->own), board->other), board->empty);
}

static inline uint64_t evalsmith_game_hash(const evalsmith_game *game) { return evalsmith_hash(evalsmith_game_board(game)); }

static inline int evalsmith_game_is_over(const evalsmith_game *game) {
    return !(evalsmith_spread(evalsmith_game_board(game)->own) & evalsmith_game_board(game)->empty);
}

static inline void evalsmith_game_play(evalsmith_game *game, int move) {
    evalsmith_board *board = game->boards + game->played++;
    evalsmith_squares slide = evalsmith_only(EVALSMITH_FROM(move)) | evalsmith_only(EVALSMITH_TO(move));
    board[1].own = board->other;
    board[1].other = board->own ^ slide;
    board[1].empty = board->empty ^ slide ^ evalsmith_only(EVALSMITH_ARROW(move));
    game->mover = -game->mover;
}

static inline void evalsmith_game_undo(evalsmith_game *game) {
    game->played--;
    game->mover = -game->mover;
}

static inline int evalsmith_game_score(const evalsmith_game *game) {
    return EVALSMITH_KERNEL(evalsmith_estimate, (evalsmith_game_board(game), NULL));
}

/* Lists the slides, up to EVALSMITH_MAX_STEPS. Each is a whole move, with its arrow on the square that it left. */
static inline int evalsmith_game_slides(const evalsmith_game *game, int *moves) {
    const evalsmith_board *board = evalsmith_game_board(game);
    int count = 0;
    for (evalsmith_squares amazons = board->own; amazons; amazons &= amazons - 1) {
        int from = evalsmith_first(amazons);
        for (evalsmith_squares ends = evalsmith_slides(evalsmith_only(from), board->empty); ends; ends &= ends - 1)
            moves[count++] = EVALSMITH_MOVE(from, evalsmith_first(ends), from);
    }
    return count;
}

/* Lists the moves that begin with a slide. */
static inline int evalsmith_game_arrows(const evalsmith_game *game, int slide, int *moves) {
    int from = EVALSMITH_FROM(slide), to = EVALSMITH_TO(slide), count = 0;
    evalsmith_squares empty = evalsmith_game_board(game)->empty | evalsmith_only(from);
    for (evalsmith_squares ends = evalsmith_slides(evalsmith_only(to), empty); ends; ends &= ends - 1)
        moves[count++] = EVALSMITH_MOVE(from, to, evalsmith_first(ends));
    return count;
}

static inline int evalsmith_game_moves(const evalsmith_game *game, int *moves) {
    int slides[EVALSMITH_MAX_STEPS], count = 0;
    for (int i = 0, all = evalsmith_game_slides(game, slides); i < all; i++) count += evalsmith_game_arrows(game, slides[i], moves + count);
    return count;
}

static inline int evalsmith_game_choices(const evalsmith_game *game, int *moves) { return evalsmith_game_moves(game, moves); }

static inline float evalsmith_evaluate(const int *squares, int mover) {
    evalsmith_board board;
    evalsmith_set_board(&board, squares, mover);
    return (float)EVALSMITH_KERNEL(evalsmith_estimate, (&board, NULL)) / 128;
}
