/* The bits that are looked at, and the cells off the board before and after those. */
#define EVALSMITH_CELLS 96
#define EVALSMITH_PADDING 16

/* Turns the four bit planes of the states into a number for each cell. */
static inline void evalsmith_states_portable(int16_t *states, const evalsmith_points *planes) {
    for (int first = 0; first < EVALSMITH_CELLS; first += 16) {
        int a = (uint16_t)(planes[0] >> first), b = (uint16_t)(planes[1] >> first);
        int c = (uint16_t)(planes[2] >> first), d = (uint16_t)(planes[3] >> first);
        for (int i = 0; i < 16; i++) states[first + i] = (int16_t)((a >> i & 1) | (b >> i & 1) << 1 | (c >> i & 1) << 2 | (d >> i & 1) << 3);
    }
}

/* For each cell, the number of the two pairs of states at these distances from it. */
static inline void evalsmith_fours_portable(int16_t *fours, const int16_t *states, int a, int b, int c, int d) {
    for (int i = 0; i < EVALSMITH_CELLS; i++)
        fours[i] = (int16_t)evalsmith_pair(evalsmith_pair(states[i + a], states[i + b]), evalsmith_pair(states[i + c], states[i + d]));
}

#ifdef EVALSMITH_AVX2
EVALSMITH_AVX2 static inline __m256i evalsmith_plane(const evalsmith_points *planes, int plane, int first) {
    const __m256i bits = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, -32768);
    int16_t word;
    memcpy(&word, (const char *)(planes + plane) + first / 8, sizeof word);
    return _mm256_cmpeq_epi16(_mm256_set1_epi16(word) & bits, bits) & _mm256_set1_epi16((int16_t)(1 << plane));
}

EVALSMITH_AVX2 static inline void evalsmith_states_avx2(int16_t *states, const evalsmith_points *planes) {
    for (int i = 0; i < EVALSMITH_CELLS; i += 16)
        EVALSMITH_STORE(states + i, evalsmith_plane(planes, 0, i) | evalsmith_plane(planes, 1, i) | evalsmith_plane(planes, 2, i) | evalsmith_plane(planes, 3, i));
}

EVALSMITH_AVX2 static inline __m256i evalsmith_pairs(__m256i one, __m256i other) {
    __m256i high = _mm256_max_epi16(one, other);
    return _mm256_add_epi16(_mm256_srli_epi16(_mm256_add_epi16(_mm256_mullo_epi16(high, high), high), 1), _mm256_min_epi16(one, other));
}

EVALSMITH_AVX2 static inline void evalsmith_fours_avx2(int16_t *fours, const int16_t *states, int a, int b, int c, int d) {
    for (int i = 0; i < EVALSMITH_CELLS; i += 16) {
        __m256i first = evalsmith_pairs(EVALSMITH_LOAD(states + i + a), EVALSMITH_LOAD(states + i + b));
        __m256i second = evalsmith_pairs(EVALSMITH_LOAD(states + i + c), EVALSMITH_LOAD(states + i + d));
        EVALSMITH_STORE(fours + i, evalsmith_pairs(first, second));
    }
}
#endif

/* Writes each cell's number from four bit planes, with 0 in the padding, and returns the place of the first cell. */
static inline const int16_t *evalsmith_digits(int16_t *padded, const evalsmith_points *planes) {
    memset(padded, 0, EVALSMITH_PADDING * sizeof *padded);
    memset(padded + EVALSMITH_PADDING + EVALSMITH_CELLS, 0, EVALSMITH_PADDING * sizeof *padded);
    EVALSMITH_KERNEL(evalsmith_states, (padded + EVALSMITH_PADDING, planes));
    return padded + EVALSMITH_PADDING;
}

/* The states are 0 for the edge; 1 to 4 for a point that neither side, the mover, the opponent and both may play; and
 * from 5 and from 8, the mover's and the opponent's stones with one, two and more liberties. */
static inline const int16_t *evalsmith_states_of(int16_t *padded, const evalsmith_board *board, evalsmith_points mine, evalsmith_points theirs) {
    evalsmith_points own = board->own, other = board->other, planes[4];
    planes[0] = (evalsmith_empty(board) & ~mine) | (own & ~board->two) | (other & board->two);
    planes[1] = (mine ^ theirs) | (own & ~board->one) | (other & ~board->one & ~board->two);
    planes[2] = (mine & theirs) | own;
    planes[3] = other;
    return evalsmith_digits(padded, planes);
}

/* Adds the groups of one side, which may play on `legal`. Returns their share of the mover's margin. */
static inline int evalsmith_add_groups(evalsmith_sums *sums, const evalsmith_board *board, int side, evalsmith_points legal, evalsmith_points other) {
    evalsmith_points points = legal & ~other, members = points | (side ? board->other : board->own);
    evalsmith_points dead = evalsmith_empty(board) & ~(legal | other);
    int margin = 0;
    for (evalsmith_points seeds = points; seeds;) {
        evalsmith_points group = seeds & (0 - seeds), around;
        while ((around = evalsmith_beside(group)) & members & ~group) group |= around & members;
        margin += evalsmith_add_group(sums, side, evalsmith_count(group & points), (around & dead) != 0,
            evalsmith_count(around & other & ~legal), evalsmith_count(around & other & legal));
        seeds &= ~group;
    }
    return margin;
}

/* The mover's score; or with a `context`, the policy head's view. */
static inline int evalsmith_estimate_portable(const evalsmith_board *board, int16_t *context) {
    const int pitch = EVALSMITH_PITCH;
    evalsmith_points own = board->own, other = board->other;
    evalsmith_points mine = evalsmith_legal(board, own, other), theirs = evalsmith_legal(board, other, own), live = mine | theirs;
    int16_t padded[EVALSMITH_CELLS + 2 * EVALSMITH_PADDING], fours[EVALSMITH_CELLS];
    const int16_t *states;
    int cells[EVALSMITH_CELLS], count, shared = evalsmith_count(mine & theirs);
    evalsmith_sums sums;
    int64_t score;
    if (!mine) return -12800;
    states = evalsmith_states_of(padded, board, mine, theirs);
    evalsmith_begin(&sums, evalsmith_count(own | other));
    if (EVALSMITH_CROSSES) {
        EVALSMITH_KERNEL(evalsmith_fours, (fours, states, -1, 1, -pitch, pitch));
        count = evalsmith_list(live, cells);
        for (int i = 0; i < count; i++) evalsmith_add(&sums, (states[cells[i]] - 2) * EVALSMITH_FOURS + fours[cells[i]], 1);
    }
    if (EVALSMITH_BLOCKS) {
        EVALSMITH_KERNEL(evalsmith_fours, (fours, states, 0, pitch + 1, 1, pitch));
        count = evalsmith_list((live | live >> 1 | live >> pitch | live >> (pitch + 1)) & EVALSMITH_ALL & EVALSMITH_ALL >> (pitch + 1), cells);
        for (int i = 0; i < count; i++) evalsmith_add(&sums, 3 * EVALSMITH_FOURS + fours[cells[i]], 1);
    }
    if (EVALSMITH_COUNTS) evalsmith_add(&sums, EVALSMITH_FIRST_COUNT + evalsmith_lead_row(evalsmith_count(mine) - evalsmith_count(theirs), shared), 1);
    if (EVALSMITH_GROUPS || EVALSMITH_MARGIN) {
        int margin = evalsmith_add_groups(&sums, board, 0, mine, theirs);
        margin += evalsmith_add_groups(&sums, board, 1, theirs, mine);
        if (EVALSMITH_MARGIN) evalsmith_add(&sums, EVALSMITH_FIRST_MARGIN + evalsmith_lead_row(margin, shared), 1);
    }
#if EVALSMITH_IS_NET
    score = evalsmith_finish(&sums, context);
#else
    (void)context;
    score = evalsmith_output(&sums);
#endif
    return (int)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score);
}
EVALSMITH_CLONE(int, evalsmith_estimate, (const evalsmith_board *board, int16_t *context), (board, context))
