#define EVALSMITH_HAS_GAME 1
#define EVALSMITH_MAX_MOVES 256
/* A move is the square that it is from, plus 256 times the one that it goes to. */
#define EVALSMITH_PASS (257 * EVALSMITH_SQUARES)
/* The plies until the clock ends a game: in all on Botzone, and otherwise with no new stone. */
#define EVALSMITH_CLOCK (EVALSMITH_STANDARD ? 100 : 401)

typedef struct {
    evalsmith_board board;
    /* Black's and White's stones as Botzone's judge records them: before any changed colour. */
    uint64_t recorded[2];
    /* The plies on the clock, the jumps since the last new stone, and what `evalsmith_outcome` gives. */
    int clock, jumps, outcome;
} evalsmith_step;

/* A position, and those before it since it was set. */
typedef struct {
    evalsmith_step steps[(EVALSMITH_STANDARD ? EVALSMITH_SQUARES : 1) * EVALSMITH_CLOCK + 1];
    int played, mover;
} evalsmith_game;

static inline void evalsmith_set_board(evalsmith_board *board, const int *squares, int mover) {
    evalsmith_prepare();
    memset(board, 0, sizeof *board);
    for (int square = 0; square < EVALSMITH_SQUARES; square++) {
        if (squares[square] == mover) board->own |= evalsmith_only(square);
        if (squares[square] == -mover) board->other |= evalsmith_only(square);
        if (squares[square] == 0) board->empty |= evalsmith_only(square);
    }
}

static inline void evalsmith_game_set(evalsmith_game *game, const int *board, int mover) {
    evalsmith_step *step = game->steps;
    evalsmith_set_board(&step->board, board, mover);
    step->recorded[mover != 1] = step->board.own;
    step->recorded[mover == 1] = step->board.other;
    step->clock = step->jumps = game->played = 0;
    step->outcome = evalsmith_outcome(&step->board, 0);
    game->mover = mover;
}

static inline void evalsmith_game_start(evalsmith_game *game) {
    int board[EVALSMITH_SQUARES] = {0};
    board[0] = board[48] = 1;
    board[6] = board[42] = -1;
    evalsmith_game_set(game, board, 1);
}

static inline const evalsmith_board *evalsmith_game_board(const evalsmith_game *game) { return &game->steps[game->played].board; }

static inline int evalsmith_game_mover(const evalsmith_game *game) { return game->mover; }

static inline uint64_t evalsmith_game_hash(const evalsmith_game *game) {
    return evalsmith_mix(evalsmith_game_board(game)->own, evalsmith_game_board(game)->other);
}

static inline int evalsmith_game_is_over(const evalsmith_game *game) { return game->steps[game->played].outcome != EVALSMITH_GOES_ON; }

/* Whether the game has gone from the board before this step to its board already. On Botzone that loses. */
static inline int evalsmith_repeats(const evalsmith_step *step) {
    for (int back = 3; back < step->jumps; back++)
        if (!memcmp(step[-back].recorded, step->recorded, sizeof step->recorded) &&
            !memcmp(step[-back - 1].recorded, step[-1].recorded, sizeof step->recorded))
            return 1;
    return 0;
}

static inline void evalsmith_game_play(evalsmith_game *game, int move) {
    const evalsmith_step *last = game->steps + game->played;
    evalsmith_step *step = game->steps + ++game->played;
    int from = move & 255, to = move >> 8, is_pass = move == EVALSMITH_PASS;
    uint64_t left = evalsmith_far[to] & evalsmith_only(from), captured = evalsmith_near[to] & last->board.other;
    uint64_t changed = is_pass ? 0 : left | evalsmith_only(to);
    step->board.own = last->board.other ^ captured;
    step->board.other = last->board.own ^ changed ^ captured;
    step->board.empty = last->board.empty ^ changed;
    step->recorded[game->mover != 1] = last->board.own ^ changed;
    step->recorded[game->mover == 1] = last->board.other;
    step->jumps = left || is_pass ? last->jumps + 1 : 0;
    step->clock = EVALSMITH_STANDARD ? step->jumps : last->clock + 1;
    step->outcome = evalsmith_outcome(&step->board, step->clock >= EVALSMITH_CLOCK);
    if (!EVALSMITH_STANDARD && evalsmith_repeats(step)) step->outcome = 12800;
    game->mover = -game->mover;
}

static inline void evalsmith_game_undo(evalsmith_game *game) {
    game->played--;
    game->mover = -game->mover;
}

static inline int evalsmith_game_score(const evalsmith_game *game) {
    if (evalsmith_game_is_over(game)) return game->steps[game->played].outcome;
    return EVALSMITH_KERNEL(evalsmith_estimate, (evalsmith_game_board(game), NULL));
}

/* Those to one square are together. A new stone is listed once, as coming from the first own stone beside it. */
static inline int evalsmith_game_moves(const evalsmith_game *game, int *moves) {
    const evalsmith_board *board = evalsmith_game_board(game);
    int count = 0;
    if (evalsmith_game_is_over(game)) return 0;
    for (uint64_t targets = evalsmith_reach(board->own) & board->empty; targets; targets &= targets - 1) {
        int to = evalsmith_square_of(evalsmith_first(targets));
        uint64_t beside = evalsmith_near[to] & board->own;
        for (uint64_t from = (evalsmith_far[to] & board->own) | (beside & (0 - beside)); from; from &= from - 1)
            moves[count++] = evalsmith_square_of(evalsmith_first(from)) | to << 8;
    }
    if (count == 0) moves[count++] = EVALSMITH_PASS;
    return count;
}

static inline int evalsmith_game_choices(const evalsmith_game *game, int *moves) { return evalsmith_game_moves(game, moves); }

/* A move as the list has it, though it may name another source for a new stone. */
#define EVALSMITH_HAS_SPELLINGS 1
static inline int evalsmith_game_as_listed(const evalsmith_game *game, int move) {
    uint64_t beside = evalsmith_near[move >> 8] & evalsmith_game_board(game)->own;
    return beside & evalsmith_only(move & 255) ? evalsmith_square_of(evalsmith_first(beside)) | move >> 8 << 8 : move;
}

#if EVALSMITH_HAS_POLICY
/* A move has three rows: by what it takes, by what it leaves open, and by where and when it is made. */
static inline int evalsmith_rank_portable(const evalsmith_board *board, const int16_t *context, const int *moves, int *ranks, int count) {
    const uint64_t beside_other = evalsmith_spread(board->other), in_reach = evalsmith_reach(board->other);
    int empties = evalsmith_count(board->empty), to = -1, captures = 0, taking = 0, placing = 0;
    int phase = empties < 4 ? empties - 1 : 3 + (empties >= 8) + (empties >= 16) + (empties >= 32);
    uint64_t captured = 0;
    for (int i = 0; i < count; i++) {
        int from = moves[i] & 255;
        if (moves[i] >> 8 != to) {
            int x, y, high, threat;
            to = moves[i] >> 8;
            x = moves[i] == EVALSMITH_PASS ? 0 : evalsmith_least(to % 7, 6 - to % 7);
            y = moves[i] == EVALSMITH_PASS ? 0 : evalsmith_least(to / 7, 6 - to / 7);
            high = x > y ? x : y;
            captured = evalsmith_near[to] & board->other;
            captures = evalsmith_count(captured);
            threat = ((in_reach & evalsmith_only(to)) != 0) + ((beside_other & evalsmith_only(to)) != 0);
            taking = (captures * 9 + evalsmith_count(evalsmith_near[to] & board->own)) * 3;
            taking += evalsmith_least(evalsmith_count(evalsmith_near[to] & board->empty), 2);
            placing = 792 + (threat * 10 + high * (high + 1) / 2 + x + y - high) * 7 + phase;
        }
        if (evalsmith_far[to] & evalsmith_only(from)) {
            uint64_t left = board->other ^ captured;
            int threat = evalsmith_near[from] & left ? 2 : (evalsmith_far[from] & left) != 0;
            int exposed = evalsmith_count(evalsmith_near[from] & (board->own | captured));
            ranks[i] = evalsmith_logit(context, 243 + taking, 486 + (threat * 9 + exposed) * 9 + captures, 210 + placing);
        } else {
            ranks[i] = evalsmith_logit(context, taking, 729 + phase * 9 + captures, placing);
        }
    }
    return count;
}
EVALSMITH_CLONE(int, evalsmith_rank, (const evalsmith_board *board, const int16_t *context, const int *moves, int *ranks, int count), (board, context, moves, ranks, count))

static inline int evalsmith_game_rank(evalsmith_game *game, int *moves, int *ranks) {
    int16_t context[EVALSMITH_CONTEXT + 1] = {0};
    int count = evalsmith_game_moves(game, moves);
    if (EVALSMITH_CONTEXT > 0 && count > 0) EVALSMITH_KERNEL(evalsmith_estimate, (evalsmith_game_board(game), context));
    return EVALSMITH_KERNEL(evalsmith_rank, (evalsmith_game_board(game), context, moves, ranks, count));
}
#endif

static inline float evalsmith_evaluate(const int *squares, int mover) {
    evalsmith_board board;
    int score;
    evalsmith_set_board(&board, squares, mover);
    score = evalsmith_outcome(&board, 0);
    if (score == EVALSMITH_GOES_ON) score = EVALSMITH_KERNEL(evalsmith_estimate, (&board, NULL));
    return (float)score / 128;
}
