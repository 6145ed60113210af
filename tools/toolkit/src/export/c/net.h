/* Each feature adds its embedding to an accumulator, and these layers turn that into the score, in 128ths of a point:
 * @LAYERS@.
 * Given a `context`, they stop at the policy head and write its view of the position there. */
static inline int64_t evalsmith_layers(const int16_t *accumulator, int stage, int ply, int16_t *context) {
    int16_t x[EVALSMITH_WIDEST];
    int32_t wide[EVALSMITH_WIDEST];
    int64_t total = 0;
    (void)stage, (void)ply, (void)context, (void)wide;
@OUTPUT@
}

/* A row's embeddings, one after another. */
static inline void evalsmith_embedding(int stage, int row, int8_t *out) {
    (void)stage;
@EMBEDDING@
}

/* Whether a number of the accumulator is a sum of the regions that are above 0. */
static inline int evalsmith_is_pooled(int i) {
    (void)i;
    return @IS_POOLED@;
}

/* Features are listed first and added up together, so that the sums stay in registers. Their values are listed only
 * once one is not 1. */
#define EVALSMITH_AT_ONCE 160
typedef struct {
    int stage, ply, count, has_values;
    int32_t sum[EVALSMITH_WIDTH], pooled[EVALSMITH_WIDTH];
    int rows[EVALSMITH_AT_ONCE + 1];
    int16_t values[EVALSMITH_AT_ONCE + 1];
} evalsmith_sums;

static inline void evalsmith_clear(evalsmith_sums *sums) {
    sums->count = sums->has_values = 0;
    /* In pieces, since g++ clears a larger block with an instruction that is slow to start. */
    EVALSMITH_UNROLL(64)
    for (int i = 0; i < EVALSMITH_WIDTH; i += 8) memset(sums->sum + i, 0, 8 * sizeof *sums->sum);
    if (EVALSMITH_HAS_POOLING) memset(sums->pooled, 0, sizeof sums->pooled);
}

static inline void evalsmith_add_rows(evalsmith_sums *sums, int first, const int8_t *table, int width) {
    if (sums->has_values) EVALSMITH_KERNEL(evalsmith_weigh_rows, (sums->sum + first, table, width, sums->rows, sums->values, sums->count));
    else EVALSMITH_KERNEL(evalsmith_count_rows, (sums->sum + first, table, width, sums->rows, sums->count));
}

static inline void evalsmith_flush(evalsmith_sums *sums) {
    int stage = sums->stage;
    (void)stage;
    sums->rows[sums->count] = sums->values[sums->count] = 0;
@FLUSH@
    sums->count = 0;
}

static inline void evalsmith_add(evalsmith_sums *sums, int row, int value) {
    int count = sums->count;
    sums->rows[count] = row;
    if (value != 1 && !sums->has_values) {
        for (int i = 0; i < count; i++) sums->values[i] = 1;
        sums->has_values = 1;
    }
    if (sums->has_values) sums->values[count] = (int16_t)value;
    sums->count = count + 1;
    if (count + 1 == EVALSMITH_AT_ONCE) evalsmith_flush(sums);
}

/* The features since the last call, or since the start, are those of one region. */
static inline void evalsmith_end_region(evalsmith_sums *sums) {
    const int32_t one = 1 << EVALSMITH_VALUE_BITS;
    if (!EVALSMITH_HAS_POOLING) return;
    evalsmith_flush(sums);
    for (int i = 0; i < EVALSMITH_WIDTH; i++) {
        int32_t rounded = (sums->sum[i] + one / 2) >> EVALSMITH_VALUE_BITS;
        if (!evalsmith_is_pooled(i)) continue;
        sums->pooled[i] += rounded < 0 ? 0 : rounded * one;
        sums->sum[i] = 0;
    }
}

static inline int64_t evalsmith_finish(evalsmith_sums *sums, int16_t *context) {
    int16_t accumulator[EVALSMITH_WIDTH];
    evalsmith_end_region(sums);
    evalsmith_flush(sums);
    for (int i = 0; EVALSMITH_HAS_POOLING && i < EVALSMITH_WIDTH; i++) sums->sum[i] += sums->pooled[i];
    EVALSMITH_KERNEL(evalsmith_narrow, (accumulator, sums->sum, EVALSMITH_WIDTH, (1 << EVALSMITH_VALUE_BITS) / 2, EVALSMITH_VALUE_BITS));
    return evalsmith_layers(accumulator, sums->stage, sums->ply, context);
}

/* In 128ths of a point. */
static inline int64_t evalsmith_output(evalsmith_sums *sums) {
    return evalsmith_finish(sums, NULL);
}
