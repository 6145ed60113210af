/* The sums of the rows of all points, as one side sees them. Tables have one number, and a net one vector a region. */
#define EVALSMITH_PARTS (EVALSMITH_REGIONS ? 9 : 1)
typedef struct {
    evalsmith_lane parts[EVALSMITH_PARTS][EVALSMITH_LANES];
} evalsmith_accumulator;

static evalsmith_accumulator evalsmith_empty[2];

static inline void evalsmith_prepare(void) {
    static int is_ready;
    if (is_ready) return;
    evalsmith_prepare_rows();
    for (int part = 0; part < 9 * EVALSMITH_REGIONS; part++)
        for (int view = 0; view < 2; view++) evalsmith_add_row(evalsmith_empty[view].parts[part], 0, view);
    is_ready = 1;
}

/* Adds two rows to `sum`, and takes two away. */
static inline void evalsmith_exchange_portable(evalsmith_lane *sum, const evalsmith_lane *a, const evalsmith_lane *b, const evalsmith_lane *c, const evalsmith_lane *d) {
    evalsmith_lane after[EVALSMITH_LANES];
    for (int i = 0; i < EVALSMITH_LANES; i++) after[i] = (evalsmith_lane)(sum[i] + a[i] + b[i] - c[i] - d[i]);
    memcpy(sum, after, sizeof after);
}

/* Adds up the regions, and the row of the threats as one more. */
static inline void evalsmith_pool_portable(evalsmith_lane *out, const evalsmith_accumulator *sums, const evalsmith_lane *threats) {
    evalsmith_lane total[EVALSMITH_LANES] = {0};
    for (int part = 0; part <= EVALSMITH_PARTS; part++) {
        const evalsmith_lane *lanes = part < EVALSMITH_PARTS ? sums->parts[part] : threats;
        for (int i = 0; i < EVALSMITH_LANES; i++) total[i] = (evalsmith_lane)(total[i] + (lanes[i] > evalsmith_floors[i] ? lanes[i] : evalsmith_floors[i]));
    }
    memcpy(out, total, sizeof total);
}

#if defined(EVALSMITH_AVX2) && EVALSMITH_IS_NET
EVALSMITH_AVX2 static inline void evalsmith_exchange_avx2(int16_t *sum, const int16_t *a, const int16_t *b, const int16_t *c, const int16_t *d) {
    for (int i = 0; i < EVALSMITH_LANES; i += 32) {
        __m256i low = _mm256_sub_epi16(_mm256_add_epi16(EVALSMITH_LOAD(a + i), EVALSMITH_LOAD(b + i)), _mm256_add_epi16(EVALSMITH_LOAD(c + i), EVALSMITH_LOAD(d + i)));
        __m256i high = _mm256_sub_epi16(_mm256_add_epi16(EVALSMITH_LOAD(a + i + 16), EVALSMITH_LOAD(b + i + 16)), _mm256_add_epi16(EVALSMITH_LOAD(c + i + 16), EVALSMITH_LOAD(d + i + 16)));
        EVALSMITH_STORE(sum + i, _mm256_add_epi16(EVALSMITH_LOAD(sum + i), low));
        EVALSMITH_STORE(sum + i + 16, _mm256_add_epi16(EVALSMITH_LOAD(sum + i + 16), high));
    }
}

EVALSMITH_AVX2 static inline void evalsmith_pool_avx2(int16_t *out, const evalsmith_accumulator *sums, const int16_t *threats) {
    for (int i = 0; i < EVALSMITH_LANES; i += 16) {
        __m256i least = EVALSMITH_LOAD(evalsmith_floors + i), total = _mm256_max_epi16(least, EVALSMITH_LOAD(threats + i));
        for (int part = 0; part < EVALSMITH_PARTS; part++) total = _mm256_add_epi16(total, _mm256_max_epi16(least, EVALSMITH_LOAD(sums->parts[part] + i)));
        EVALSMITH_STORE(out + i, total);
    }
}

/* A compiler's own copy of a kilobyte starts too slowly. */
EVALSMITH_AVX2 static inline void evalsmith_copy_avx2(evalsmith_accumulator *to, const evalsmith_accumulator *from) {
    for (int part = 0; part < EVALSMITH_PARTS; part++)
        for (int i = 0; i < EVALSMITH_LANES; i += 32) {
            __m256i low = EVALSMITH_LOAD(from->parts[part] + i), high = EVALSMITH_LOAD(from->parts[part] + i + 16);
            EVALSMITH_STORE(to->parts[part] + i, low);
            EVALSMITH_STORE(to->parts[part] + i + 16, high);
        }
}
#else
#define evalsmith_exchange_avx2 evalsmith_exchange_portable
#define evalsmith_pool_avx2 evalsmith_pool_portable
#define evalsmith_copy_avx2 evalsmith_copy_portable
#endif

static inline void evalsmith_copy_portable(evalsmith_accumulator *to, const evalsmith_accumulator *from) { *to = *from; }

/* Replaces a cell's codes in the sums of the side `view`. */
static inline void evalsmith_recode(evalsmith_accumulator *sums, int view, int cell, const uint16_t *before, const uint16_t *after) {
    evalsmith_lane(*own)[EVALSMITH_LANES] = evalsmith_by_row[EVALSMITH_WHITE * view], (*other)[EVALSMITH_LANES] = own + EVALSMITH_SIDE;
    EVALSMITH_KERNEL(evalsmith_exchange, (sums->parts[evalsmith_parts[cell]], own[after[view]], other[after[!view]], own[before[view]], other[before[!view]]));
}

static inline void evalsmith_accumulate(evalsmith_accumulator *sums, int view, const evalsmith_board *board) {
    const uint16_t nothing[2] = {0, 0};
    *sums = evalsmith_empty[view];
    for (int point = 0; point < EVALSMITH_POINT_COUNT; point++) {
        int cell = evalsmith_cell_of(point);
        evalsmith_recode(sums, view, cell, nothing, board->cells[cell].codes);
    }
}

static inline int evalsmith_estimate(const evalsmith_board *board, const evalsmith_accumulator *sums, int16_t *context) {
    evalsmith_lane total[EVALSMITH_LANES];
    EVALSMITH_KERNEL(evalsmith_pool, (total, sums, evalsmith_threat_row(board)));
    return evalsmith_score_of(board, total, context);
}

static inline int evalsmith_estimate_afresh(const evalsmith_board *board) {
    evalsmith_accumulator sums;
    evalsmith_accumulate(&sums, board->mover, board);
    return evalsmith_estimate(board, &sums, NULL);
}
