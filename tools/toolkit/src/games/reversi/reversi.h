/* An even number, and some to spare, so that a compiler can add two words at a time. */
#define EVALSMITH_WORDS (EVALSMITH_IMAGES / 8 * 2 + 2)

/* A position with the filling of each image of each pattern: a number in base 3, with 0 for the opponent, 1 for an
 * empty square and 2 for the mover. Four fillings share a word, so that one addition updates them all. */
typedef struct {
    uint64_t own, other, fillings[EVALSMITH_WORDS];
} evalsmith_position;

/* For each image, the row of each filling, counted from its pattern's first. The marked images come last. */
static const uint16_t *evalsmith_rows[EVALSMITH_IMAGES + EVALSMITH_MARKED_IMAGES + 1];
static int evalsmith_first_row[EVALSMITH_IMAGES + EVALSMITH_MARKED_IMAGES + 1];
/* The place value of each square in each image, and the fillings of an empty board. */
static uint64_t evalsmith_places[64][EVALSMITH_WORDS], evalsmith_empty[EVALSMITH_WORDS];

#if EVALSMITH_MARKED_IMAGES
#define EVALSMITH_MARKED_WORDS ((EVALSMITH_MARKED_IMAGES + 7) / 8 * 2)
/* For each row of the board and each set of its squares, the sum of their place values in each marked image. */
static uint64_t evalsmith_marked_places[8][256][EVALSMITH_MARKED_WORDS], evalsmith_marked_squares;
#endif

/* Gives a square its place value in an image. */
static inline void evalsmith_add_place(int image, int square, int value) {
    if (image < EVALSMITH_IMAGES) {
        uint64_t place = (uint64_t)value << image % 4 * 16;
        evalsmith_places[square][image / 4] += place;
        evalsmith_empty[image / 4] += place;
        return;
    }
#if EVALSMITH_MARKED_IMAGES
    image -= EVALSMITH_IMAGES;
    evalsmith_marked_squares |= (uint64_t)1 << square;
    for (int set = 0; set < 256; set++)
        if (set >> square % 8 & 1) evalsmith_marked_places[square / 8][set][image / 4] += (uint64_t)value << image % 4 * 16;
#endif
}

/* Lists a pattern's images and numbers its rows. A square has `base` states. Fillings that mirror each other share a row. */
static inline void evalsmith_add_pattern(int base, int length, const int *squares, int *images, int *next_row) {
    static uint16_t mirrored[59049];
    int fillings = 1, place_value[64] = {0}, count = 0;
    uint16_t *rows;
    uint64_t covers[8];
    for (int i = 0; i < length; i++, fillings *= base) place_value[squares[i]] = fillings;
    if (!(rows = (uint16_t *)malloc(sizeof *rows * (size_t)fillings))) abort();
    for (int filling = 0; filling < fillings; filling++) rows[filling] = (uint16_t)filling;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        int first = 0;
        covers[symmetry] = 0;
        for (int i = 0; i < length; i++) covers[symmetry] |= (uint64_t)1 << evalsmith_turn(squares[i], symmetry);
        while (covers[first] != covers[symmetry]) first++;
        if (first == symmetry) {
            int image = (*images)++;
            evalsmith_rows[image] = rows, evalsmith_first_row[image] = *next_row;
            for (int i = 0; i < length; i++) evalsmith_add_place(image, evalsmith_turn(squares[i], symmetry), place_value[squares[i]]);
        } else if (first == 0) {
            for (int i = 0, known = 1; i < length; i++, known *= base) {
                int place = place_value[evalsmith_turn(squares[i], symmetry)];
                for (int filling = known; filling < base * known; filling++) mirrored[filling] = (uint16_t)(mirrored[filling - known] + place);
            }
            for (int filling = 0; filling < fillings; filling++) rows[filling] = mirrored[filling] < rows[filling] ? mirrored[filling] : rows[filling];
        }
    }
    for (int filling = 0; filling < fillings; filling++) rows[filling] = rows[filling] == filling ? (uint16_t)count++ : rows[rows[filling]];
    *next_row += count;
}

/* Starts from a board. It is the slow way: within a search, use evalsmith_play and evalsmith_pass. */
static inline void evalsmith_set(evalsmith_position *position, uint64_t own, uint64_t other) {
    static int is_ready;
    if (!is_ready) {
        int images = 0, next_row = 0;
        evalsmith_load();
        for (const int *pattern = evalsmith_patterns; *pattern; pattern += *pattern + 1) evalsmith_add_pattern(3, *pattern, pattern + 1, &images, &next_row);
        for (const int *pattern = evalsmith_marked_patterns; *pattern; pattern += *pattern + 1) evalsmith_add_pattern(6, *pattern, pattern + 1, &images, &next_row);
        is_ready = 1;
    }
    position->own = own, position->other = other;
    memcpy(position->fillings, evalsmith_empty, sizeof evalsmith_empty);
    for (; own; own &= own - 1)
        for (int i = 0; i < EVALSMITH_WORDS; i++) position->fillings[i] += evalsmith_places[evalsmith_first(own)][i];
    for (; other; other &= other - 1)
        for (int i = 0; i < EVALSMITH_WORDS; i++) position->fillings[i] -= evalsmith_places[evalsmith_first(other)][i];
}

/* The position after a legal move, seen by the next player. `after` may be `before`. */
static inline void evalsmith_play(const evalsmith_position *before, evalsmith_position *after, int square, uint64_t flips) {
    uint64_t own = before->own, turned[EVALSMITH_WORDS];
    after->own = before->other ^ flips, after->other = own ^ flips ^ (uint64_t)1 << square;
    for (int i = 0; i < EVALSMITH_WORDS; i++) turned[i] = evalsmith_empty[i];
    for (; flips; flips &= flips - 1)
        for (int i = 0; i < EVALSMITH_WORDS; i++) turned[i] -= evalsmith_places[evalsmith_first(flips)][i];
    for (int i = 0; i < EVALSMITH_WORDS; i++) turned[i] = 2 * turned[i] - before->fillings[i] - evalsmith_places[square][i];
    memcpy(after->fillings, turned, sizeof turned);
}

static inline void evalsmith_pass(const evalsmith_position *before, evalsmith_position *after) {
    uint64_t own = before->own;
    after->own = before->other, after->other = own;
    for (int i = 0; i < EVALSMITH_WORDS; i++) after->fillings[i] = 2 * evalsmith_empty[i] - before->fillings[i];
}

/* A term has a row for each count of the mover's, from 0 to 64, and then of the opponent's. */
static inline void evalsmith_add_counts(evalsmith_sums *sums, int first_row, uint64_t own, uint64_t other) {
    evalsmith_add(sums, first_row + evalsmith_count(own), 1);
    evalsmith_add(sums, first_row + 65 + evalsmith_count(other), 1);
}

#if EVALSMITH_MARKED_IMAGES
/* A marked image's filling is in base 6. An empty square is 1 if the mover can play there, plus 2 if the opponent can.
 * The mover's disc is 4 and the opponent's 5. Each plane has one bit of every square's digit. */
static inline void evalsmith_add_marked(evalsmith_sums *sums, uint64_t own, uint64_t other, uint64_t own_moves, uint64_t other_moves) {
    uint64_t planes[3] = {own | other, other_moves, own_moves | other}, fillings[EVALSMITH_MARKED_WORDS] = {0};
    for (int plane = 0; plane < 3; plane++) {
        uint64_t squares = planes[plane] & evalsmith_marked_squares;
        for (int i = 0; i < EVALSMITH_MARKED_WORDS; i++) fillings[i] *= 2;
        for (int row = 0; row < 8; row++, squares >>= 8)
            for (int i = 0; i < EVALSMITH_MARKED_WORDS; i++) fillings[i] += evalsmith_marked_places[row][squares & 255][i];
    }
    for (int i = 0, image = EVALSMITH_IMAGES; i < EVALSMITH_MARKED_IMAGES; i++, image++)
        evalsmith_add(sums, evalsmith_first_row[image] + evalsmith_rows[image][(uint16_t)(fillings[i / 4] >> i % 4 * 16)], 1);
}
#endif

/* The mover's expected margin, in 128ths of a disc. A finished game has its result. */
static inline int evalsmith_score(const evalsmith_position *position) {
    uint64_t own = position->own, other = position->other;
    uint64_t own_moves = evalsmith_moves(own, other), other_moves = evalsmith_moves(other, own);
    int empties = evalsmith_count(~(own | other));
    int64_t score;
    evalsmith_sums sums;
    if (!own_moves && !other_moves) {
        int lead = 2 * evalsmith_count(own) + empties - 64;
        return 128 * (lead > 0 ? lead + empties : lead < 0 ? lead - empties : 0);
    }
    evalsmith_begin(&sums, 60 - empties);
#if defined(__GNUC__) && __GNUC__ >= 8
#pragma GCC unroll 64
#endif
    for (int image = 0; image < EVALSMITH_IMAGES; image++)
        evalsmith_add(&sums, evalsmith_first_row[image] + evalsmith_rows[image][(uint16_t)(position->fillings[image / 4] >> image % 4 * 16)], 1);
#if EVALSMITH_MARKED_IMAGES
    evalsmith_add_marked(&sums, own, other, own_moves, other_moves);
#endif
    if (EVALSMITH_PARITY >= 0) evalsmith_add(&sums, EVALSMITH_PARITY + empties % 2, 1);
    if (EVALSMITH_MOBILITY >= 0) evalsmith_add_counts(&sums, EVALSMITH_MOBILITY, own_moves, other_moves);
    if (EVALSMITH_FRONTIER >= 0) evalsmith_add_counts(&sums, EVALSMITH_FRONTIER, evalsmith_frontier(own, other), evalsmith_frontier(other, own));
#if EVALSMITH_STABILITY >= 0
    evalsmith_add_counts(&sums, EVALSMITH_STABILITY, evalsmith_stable(own, other), evalsmith_stable(other, own));
#endif
    score = evalsmith_output(&sums);
    return (int)(score > 8191 ? 8191 : score < -8191 ? -8191 : score);
}

static inline float evalsmith_evaluate(const int *board, int mover) {
    uint64_t own = 0, other = 0;
    evalsmith_position position;
    for (int square = 0; square < 64; square++) {
        own |= (uint64_t)(board[square] == mover) << square;
        other |= (uint64_t)(board[square] == -mover) << square;
    }
    evalsmith_set(&position, own, other);
    return (float)evalsmith_score(&position) / 128;
}
