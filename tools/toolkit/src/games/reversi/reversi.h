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

/* Gives a square its place value in an image. */
static inline void evalsmith_add_place(int image, int square, int value) {
#if EVALSMITH_MARKED_IMAGES
    if (image >= EVALSMITH_IMAGES) {
        evalsmith_add_marked_place(image - EVALSMITH_IMAGES, square, value);
        return;
    }
#endif
    evalsmith_places[square].of[image] = (uint16_t)value;
    evalsmith_empty.of[image] = (uint16_t)(evalsmith_empty.of[image] + value);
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
    evalsmith_add_marked(&sums, evalsmith_rows + EVALSMITH_IMAGES, own, other, own_moves, other_moves);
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
