/* evalsmith_game_rank_slides and evalsmith_game_rank_arrows list the two steps of a move with their ranks. That costs
 * far less than to rank every whole move. */
#if EVALSMITH_HAS_POLICY
/* Where the rows of each of a slide's three features begin, and then an arrow's. They come again in three phases. */
static const int evalsmith_first_rows[7] = {0, 1344, 3072, 3840, 4260, 4665, 5049};

static inline int evalsmith_rank_step(const int16_t *context, int arrows, int first, int a, int b, int c) {
    const int *rows = evalsmith_first_rows + first;
    int start = evalsmith_least(arrows * 7 / EVALSMITH_CELLS, 2) * evalsmith_first_rows[6];
    return evalsmith_logit(context, start + rows[0] + a, start + rows[1] + b, start + rows[2] + c);
}

static inline int evalsmith_at_most(evalsmith_squares squares, int most) { return evalsmith_least(evalsmith_count(squares), most); }

/* How many limits the number of these squares reaches. `limits` has a bit for each. */
static inline int evalsmith_band(evalsmith_squares squares, unsigned limits) {
    return __builtin_popcount(limits & ((2u << evalsmith_at_most(squares, 30)) - 1));
}

static inline int evalsmith_distance(int one, int other) {
    int dx = abs(one % EVALSMITH_SIZE - other % EVALSMITH_SIZE), dy = abs(one / EVALSMITH_SIZE - other / EVALSMITH_SIZE);
    return dx > dy ? dx : dy;
}

/* Three sets of squares, each within the one before or after it. */
typedef struct {
    evalsmith_squares sets[3];
} evalsmith_grades;

static inline int evalsmith_grade(const evalsmith_grades *grades, int square) {
    return evalsmith_has(grades->sets[0], square) + evalsmith_has(grades->sets[1], square) + evalsmith_has(grades->sets[2], square);
}

/* The squares within one, two and three king moves of some amazons. */
static inline evalsmith_grades evalsmith_nearness(evalsmith_squares amazons, evalsmith_squares empty) {
    evalsmith_grades grades;
    grades.sets[0] = evalsmith_spread(amazons);
    grades.sets[1] = grades.sets[0] | evalsmith_spread(grades.sets[0] & empty);
    grades.sets[2] = grades.sets[1] | evalsmith_spread(grades.sets[1] & empty);
    return grades;
}

/* The squares that two of some amazons reach, that one does, and that they reach in two moves. */
static inline evalsmith_grades evalsmith_hold(evalsmith_squares amazons, evalsmith_squares empty) {
    evalsmith_grades grades = {{0, 0, 0}};
    for (; amazons; amazons &= amazons - 1) {
        evalsmith_squares reach = evalsmith_slides(amazons & (0 - amazons), empty);
        grades.sets[0] |= grades.sets[1] & reach;
        grades.sets[1] |= reach;
    }
    grades.sets[2] = grades.sets[1] | evalsmith_slides(grades.sets[1], empty);
    return grades;
}

/* The number of groups that the empty neighbours of a square fall into. */
static inline int evalsmith_gaps_around(int square, evalsmith_squares empty) {
    evalsmith_squares around = (evalsmith_spread(evalsmith_only(square)) ^ evalsmith_only(square)) & empty;
    const int corner = square - EVALSMITH_SIZE - 1;
    int block = (int)(corner < 0 ? around << -corner : around >> corner);
    int top = block & 7, middle = block >> EVALSMITH_SIZE & 7, low = block >> 2 * EVALSMITH_SIZE & 7;
    /* The neighbours in a circle, from the top left. A corner joins the sides beside it even if it is taken. */
    int circle = top | (middle & 4) << 1 | (low & 4) << 2 | (low & 2) << 4 | (low & 1) << 6 | (middle & 1) << 7;
    circle |= circle >> 1 & (circle << 1 | circle >> 7) & 0x55;
    return circle == 255 ? 1 : __builtin_popcount(circle & ~(circle << 1 | circle >> 7));
}

static inline int evalsmith_rank_slides_portable(const evalsmith_board *board, const int16_t *context, int *moves, int *ranks) {
    evalsmith_squares empty = board->empty, own_reach = evalsmith_slides(board->own, empty);
    evalsmith_grades hold = evalsmith_hold(board->other, empty), enemies = evalsmith_nearness(board->other, empty);
    int count = 0, arrows = evalsmith_arrows(board);
    for (evalsmith_squares amazons = board->own; amazons; amazons &= amazons - 1) {
        int from = evalsmith_first(amazons);
        evalsmith_squares reach = evalsmith_slides(evalsmith_only(from), empty), others = board->own ^ evalsmith_only(from);
        evalsmith_squares covered = evalsmith_slides(others, empty);
        evalsmith_grades friends = evalsmith_nearness(others, empty);
        int room = evalsmith_at_most(evalsmith_spread(evalsmith_only(from)) & empty, 6) * 6
            + evalsmith_band(reach, 1 << 3 | 1 << 6 | 1 << 10 | 1 << 14 | 1 << 19);
        int amazon = (room * 4 + evalsmith_grade(&enemies, from)) * 2 + ((reach & hold.sets[2]) != 0);
        for (; reach; reach &= reach - 1) {
            int to = evalsmith_first(reach), x = to % EVALSMITH_SIZE, y = to / EVALSMITH_SIZE;
            evalsmith_squares around = evalsmith_spread(evalsmith_only(to)) ^ evalsmith_only(to), onward = evalsmith_slides(evalsmith_only(to), empty);
            int inset = evalsmith_least(evalsmith_least(x, EVALSMITH_SIZE - 1 - x), evalsmith_least(y, EVALSMITH_SIZE - 1 - y));
            int beside = (evalsmith_count(around & empty) * 3 + evalsmith_at_most(around & board->other, 2)) * 2 + ((around & others) != 0);
            int freedom = evalsmith_band(onward, 1 << 3 | 1 << 5 | 1 << 8 | 1 << 11 | 1 << 14 | 1 << 18 | 1 << 23);
            int race = ((evalsmith_grade(&hold, to) * 4 + evalsmith_grade(&enemies, to)) * 4 + evalsmith_grade(&friends, to)) * 2 + evalsmith_has(covered, to);
            int gain = evalsmith_band(onward & ~own_reach, 1 << 1 | 1 << 3 | 1 << 5 | 1 << 8 | 1 << 12);
            int length = evalsmith_least(evalsmith_distance(from, to), 4) - 1;
            moves[count] = EVALSMITH_MOVE(from, to, from);
            ranks[count++] = evalsmith_rank_step(context, arrows, 0, amazon * 4 + length, (beside * 8 + freedom) * 4 + evalsmith_least(inset, 3), race * 6 + gain);
        }
    }
    return count;
}
EVALSMITH_CLONE(int, evalsmith_rank_slides, (const evalsmith_board *board, const int16_t *context, int *moves, int *ranks), (board, context, moves, ranks))

static inline int evalsmith_rank_arrows_portable(const evalsmith_board *board, const int16_t *context, int slide, int *moves, int *ranks) {
    int from = EVALSMITH_FROM(slide), to = EVALSMITH_TO(slide), count = 0, arrows = evalsmith_arrows(board);
    evalsmith_squares moved = evalsmith_only(from) | evalsmith_only(to), own = board->own ^ moved, empty = board->empty ^ moved;
    evalsmith_squares own_reach = evalsmith_slides(own, empty), covered = evalsmith_slides(own ^ evalsmith_only(to), empty);
    evalsmith_grades hold = evalsmith_hold(board->other, empty);
    evalsmith_grades enemies = evalsmith_nearness(board->other, empty), friends = evalsmith_nearness(own, empty);
    for (evalsmith_squares targets = evalsmith_slides(evalsmith_only(to), empty); targets; targets &= targets - 1) {
        int arrow = evalsmith_first(targets), tightest = 0;
        evalsmith_squares shut = empty ^ evalsmith_only(arrow), around = evalsmith_spread(evalsmith_only(arrow)) ^ evalsmith_only(arrow);
        int denied = evalsmith_band(hold.sets[1] ^ evalsmith_slides(board->other, shut), 1 << 1 | 1 << 2 | 1 << 3 | 1 << 4 | 1 << 6 | 1 << 8);
        int lost = evalsmith_band(own_reach ^ evalsmith_slides(own, shut), 1 << 2 | 1 << 3 | 1 << 4 | 1 << 6);
        int beside = evalsmith_at_most(around & board->other, 2) * 3 + evalsmith_at_most(around & own, 2);
        int place = (evalsmith_count(around & empty) * 5 + evalsmith_gaps_around(arrow, empty)) * 9 + beside;
        int race = (evalsmith_grade(&hold, arrow) * 4 + evalsmith_grade(&enemies, arrow)) * 4 + evalsmith_grade(&friends, arrow);
        int length = evalsmith_least(evalsmith_distance(to, arrow), 3) - 1;
        for (evalsmith_squares hemmed = around & board->other; hemmed; hemmed &= hemmed - 1) {
            int tightness = 6 - evalsmith_at_most(evalsmith_spread(hemmed & (0 - hemmed)) & empty, 5);
            tightest = tightness > tightest ? tightness : tightest;
        }
        moves[count] = EVALSMITH_MOVE(from, to, arrow);
        ranks[count++] = evalsmith_rank_step(context, arrows, 3, ((denied * 5 + lost) * 2 + (arrow == from)) * 6 + tightest, place,
                                             (race * 3 + length) * 2 + evalsmith_has(covered, arrow));
    }
    return count;
}
EVALSMITH_CLONE(int, evalsmith_rank_arrows, (const evalsmith_board *board, const int16_t *context, int slide, int *moves, int *ranks), (board, context, slide, moves, ranks))

static inline const int16_t *evalsmith_view(evalsmith_game *game) {
    if (EVALSMITH_CONTEXT > 0 && memcmp(&game->viewed, evalsmith_game_board(game), sizeof game->viewed)) {
        game->viewed = *evalsmith_game_board(game);
        EVALSMITH_KERNEL(evalsmith_estimate, (&game->viewed, game->context));
    }
    return game->context;
}

static inline int evalsmith_game_rank_slides(evalsmith_game *game, int *moves, int *ranks) {
    return EVALSMITH_KERNEL(evalsmith_rank_slides, (evalsmith_game_board(game), evalsmith_view(game), moves, ranks));
}

static inline int evalsmith_game_rank_arrows(evalsmith_game *game, int slide, int *moves, int *ranks) {
    return EVALSMITH_KERNEL(evalsmith_rank_arrows, (evalsmith_game_board(game), evalsmith_view(game), slide, moves, ranks));
}

/* Turns logits into the logarithms of their chances, and adds `offset`. It needs no library for exp and log. */
static inline void evalsmith_normalise(int *ranks, int count, int offset) {
    /* A 128th of a logit. */
    const double step = 1.007843097206448;
    int best = -2147483647;
    double total = 0;
    for (int i = 0; i < count; i++) best = ranks[i] > best ? ranks[i] : best;
    for (int i = 0; i < count; i++) {
        double chance = 1, power = 1 / step;
        for (int behind = evalsmith_least(best - ranks[i], 4095); behind; behind /= 2, power *= power) chance *= behind % 2 ? power : 1;
        total += chance;
    }
    for (; total * total > step; total /= step) best++;
    for (int i = 0; i < count; i++) ranks[i] += offset - best;
}

/* Every move, with the logarithm of its chance: that of its slide, times that of its arrow after the slide. */
static inline int evalsmith_game_rank(evalsmith_game *game, int *moves, int *ranks) {
    int slides[EVALSMITH_MAX_STEPS], slide_ranks[EVALSMITH_MAX_STEPS], count = 0;
    int all = evalsmith_game_rank_slides(game, slides, slide_ranks);
    evalsmith_normalise(slide_ranks, all, 0);
    for (int i = 0; i < all; i++) {
        int arrows = evalsmith_game_rank_arrows(game, slides[i], moves + count, ranks + count);
        evalsmith_normalise(ranks + count, arrows, slide_ranks[i]);
        count += arrows;
    }
    return count;
}
#else
static inline int evalsmith_rank_by_scores(evalsmith_game *game, const int *moves, int *ranks, int count) {
    for (int i = 0; i < count; i++) {
        evalsmith_game_play(game, moves[i]);
        ranks[i] = -evalsmith_game_score(game);
        evalsmith_game_undo(game);
    }
    return count;
}

static inline int evalsmith_game_rank_slides(evalsmith_game *game, int *moves, int *ranks) {
    return evalsmith_rank_by_scores(game, moves, ranks, evalsmith_game_slides(game, moves));
}

static inline int evalsmith_game_rank_arrows(evalsmith_game *game, int slide, int *moves, int *ranks) {
    return evalsmith_rank_by_scores(game, moves, ranks, evalsmith_game_arrows(game, slide, moves));
}
#endif
