/* A multiple of four, so that they fill whole vectors. */
#define EVALSMITH_WORDS (EVALSMITH_IMAGES / 16 * 4 + 4)

/* The filling of each image of each pattern: a number in base 3, with 0 for the opponent, 1 for an empty square and
 * 2 for the mover. Four fillings share a word, so that one addition updates them all. */
typedef union {
    uint64_t words[EVALSMITH_WORDS];
    uint16_t of[4 * EVALSMITH_WORDS];
} evalsmith_fillings;

typedef struct {
    uint64_t own, other;
    evalsmith_fillings fillings;
} evalsmith_position;

/* For each image, the row of each filling. The marked images come last. */
static const int32_t *evalsmith_rows[EVALSMITH_IMAGES + EVALSMITH_MARKED_IMAGES + 1];
/* The place value of each square in each image, and the fillings of an empty board. */
static evalsmith_fillings evalsmith_places[64], evalsmith_empty;

#if EVALSMITH_MARKED_IMAGES
#define EVALSMITH_MARKED_WORDS ((EVALSMITH_MARKED_IMAGES + 7) / 8 * 2)
/* For each row of the board and each set of its squares, the sum of their place values in each marked image. */
static uint64_t evalsmith_marked_places[8][256][EVALSMITH_MARKED_WORDS], evalsmith_marked_squares;
#endif

/* Gives a square its place value in an image. */
static inline void evalsmith_add_place(int image, int square, int value) {
    if (image < EVALSMITH_IMAGES) {
        evalsmith_places[square].of[image] = (uint16_t)value;
        evalsmith_empty.of[image] = (uint16_t)(evalsmith_empty.of[image] + value);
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
    int fillings = 1, place_value[64] = {0};
    int32_t *rows;
    uint64_t covers[8];
    for (int i = 0; i < length; i++, fillings *= base) place_value[squares[i]] = fillings;
    if (!(rows = (int32_t *)malloc(sizeof *rows * (size_t)fillings))) abort();
    for (int filling = 0; filling < fillings; filling++) rows[filling] = filling;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        int first = 0;
        covers[symmetry] = 0;
        for (int i = 0; i < length; i++) covers[symmetry] |= (uint64_t)1 << evalsmith_turn(squares[i], symmetry);
        while (covers[first] != covers[symmetry]) first++;
        if (first == symmetry) {
            int image = (*images)++;
            evalsmith_rows[image] = rows;
            for (int i = 0; i < length; i++) evalsmith_add_place(image, evalsmith_turn(squares[i], symmetry), place_value[squares[i]]);
        } else if (first == 0) {
            for (int i = 0, known = 1; i < length; i++, known *= base) {
                int place = place_value[evalsmith_turn(squares[i], symmetry)];
                for (int filling = known; filling < base * known; filling++) mirrored[filling] = (uint16_t)(mirrored[filling - known] + place);
            }
            for (int filling = 0; filling < fillings; filling++) rows[filling] = mirrored[filling] < rows[filling] ? mirrored[filling] : rows[filling];
        }
    }
    for (int filling = 0; filling < fillings; filling++) rows[filling] = rows[filling] == filling ? (*next_row)++ : rows[rows[filling]];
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
    position->fillings = evalsmith_empty;
    for (; own; own &= own - 1)
        for (int i = 0; i < EVALSMITH_WORDS; i++) position->fillings.words[i] += evalsmith_places[evalsmith_first(own)].words[i];
    for (; other; other &= other - 1)
        for (int i = 0; i < EVALSMITH_WORDS; i++) position->fillings.words[i] -= evalsmith_places[evalsmith_first(other)].words[i];
}

/* The fillings after a move, seen by the next player. */
static inline void evalsmith_refill_portable(evalsmith_fillings *after, const evalsmith_fillings *before, int square, uint64_t flips) {
    uint64_t turned[EVALSMITH_WORDS];
    memcpy(turned, evalsmith_empty.words, sizeof turned);
    for (; flips; flips &= flips - 1)
        for (int i = 0; i < EVALSMITH_WORDS; i++) turned[i] -= evalsmith_places[evalsmith_first(flips)].words[i];
    for (int i = 0; i < EVALSMITH_WORDS; i++) turned[i] = 2 * turned[i] - before->words[i] - evalsmith_places[square].words[i];
    memcpy(after->words, turned, sizeof turned);
}

#ifdef EVALSMITH_AVX2
EVALSMITH_AVX2 static inline void evalsmith_refill_avx2(evalsmith_fillings *after, const evalsmith_fillings *before, int square, uint64_t flips) {
    __m256i turned[EVALSMITH_WORDS / 4];
    EVALSMITH_UNROLL(64)
    for (int i = 0; i < EVALSMITH_WORDS / 4; i++) turned[i] = EVALSMITH_LOAD(evalsmith_empty.words + 4 * i);
    for (; flips; flips &= flips - 1) {
        const uint64_t *places = evalsmith_places[evalsmith_first(flips)].words;
        EVALSMITH_UNROLL(64)
        for (int i = 0; i < EVALSMITH_WORDS / 4; i++) turned[i] = _mm256_sub_epi64(turned[i], EVALSMITH_LOAD(places + 4 * i));
    }
    EVALSMITH_UNROLL(64)
    for (int i = 0; i < EVALSMITH_WORDS / 4; i++) {
        __m256i placed = _mm256_add_epi64(EVALSMITH_LOAD(before->words + 4 * i), EVALSMITH_LOAD(evalsmith_places[square].words + 4 * i));
        EVALSMITH_STORE(after->words + 4 * i, _mm256_sub_epi64(_mm256_slli_epi64(turned[i], 1), placed));
    }
}
#endif

/* The position after a legal move, seen by the next player. `after` may be `before`. */
static inline void evalsmith_play(const evalsmith_position *before, evalsmith_position *after, int square, uint64_t flips) {
    uint64_t own = before->own;
    after->own = before->other ^ flips, after->other = own ^ flips ^ (uint64_t)1 << square;
    EVALSMITH_KERNEL(evalsmith_refill, (&after->fillings, &before->fillings, square, flips));
}

static inline void evalsmith_pass(const evalsmith_position *before, evalsmith_position *after) {
    uint64_t own = before->own;
    after->own = before->other, after->other = own;
    for (int i = 0; i < EVALSMITH_WORDS; i++) after->fillings.words[i] = 2 * evalsmith_empty.words[i] - before->fillings.words[i];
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
        evalsmith_add(sums, evalsmith_rows[image][(uint16_t)(fillings[i / 4] >> i % 4 * 16)], 1);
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
    EVALSMITH_UNROLL(64)
    for (int image = 0; image < EVALSMITH_IMAGES; image++) evalsmith_add(&sums, evalsmith_rows[image][position->fillings.of[image]], 1);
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
