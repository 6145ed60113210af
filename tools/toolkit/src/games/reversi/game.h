#define EVALSMITH_HAS_GAME 1
#define EVALSMITH_MAX_MOVES 64
/* The one move of a side that has no other. */
#define EVALSMITH_PASS 64

/* A position, and those before it since it was set. */
typedef struct {
    evalsmith_position positions[130];
    int played, mover;
} evalsmith_game;

static inline void evalsmith_game_set(evalsmith_game *game, const int *board, int mover) {
    uint64_t own = 0, other = 0;
    for (int square = 0; square < 64; square++) {
        own |= (uint64_t)(board[square] == mover) << square;
        other |= (uint64_t)(board[square] == -mover) << square;
    }
    evalsmith_set(game->positions, own, other);
    game->played = 0, game->mover = mover;
}

static inline void evalsmith_game_start(evalsmith_game *game) {
    evalsmith_set(game->positions, 0x810000000, 0x1008000000);
    game->played = 0, game->mover = 1;
}

static inline const evalsmith_position *evalsmith_game_position(const evalsmith_game *game) { return game->positions + game->played; }

static inline int evalsmith_game_mover(const evalsmith_game *game) { return game->mover; }

static inline uint64_t evalsmith_game_hash(const evalsmith_game *game) {
    return evalsmith_mix(evalsmith_game_position(game)->own, evalsmith_game_position(game)->other);
}

static inline int evalsmith_game_is_over(const evalsmith_game *game) {
    const evalsmith_position *at = evalsmith_game_position(game);
    return !evalsmith_moves(at->own, at->other) && !evalsmith_moves(at->other, at->own);
}

static inline int evalsmith_game_moves(const evalsmith_game *game, int *moves) {
    const evalsmith_position *at = evalsmith_game_position(game);
    int count = 0;
    for (uint64_t legal = evalsmith_moves(at->own, at->other); legal; legal &= legal - 1) moves[count++] = evalsmith_first(legal);
    if (!count && evalsmith_moves(at->other, at->own)) moves[count++] = EVALSMITH_PASS;
    return count;
}
#define evalsmith_game_choices evalsmith_game_moves

static inline int evalsmith_advance_portable(evalsmith_position *at, int move) {
    if (move == EVALSMITH_PASS) evalsmith_pass(at, at + 1);
    else evalsmith_play(at, at + 1, move, evalsmith_flips(at->own, at->other, move));
    return 1;
}
EVALSMITH_CLONE(int, evalsmith_advance, (evalsmith_position *at, int move), (at, move))

static inline void evalsmith_game_play(evalsmith_game *game, int move) {
    game->played += EVALSMITH_KERNEL(evalsmith_advance, (game->positions + game->played, move));
    game->mover = -game->mover;
}

static inline void evalsmith_game_undo(evalsmith_game *game) { game->played--, game->mover = -game->mover; }

#define evalsmith_score_portable evalsmith_score
EVALSMITH_CLONE(int, evalsmith_score, (const evalsmith_position *at), (at))

static inline int evalsmith_game_score(const evalsmith_game *game) { return EVALSMITH_KERNEL(evalsmith_score, (evalsmith_game_position(game))); }
