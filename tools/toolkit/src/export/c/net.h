/* Each feature adds its embedding to an accumulator, and these layers turn that into the score:
 * @LAYERS@. */
typedef struct {
    int stage, ply;
    int32_t sum[EVALSMITH_WIDTH]@POOLED@;
} evalsmith_sums;

static inline void evalsmith_add(evalsmith_sums *sums, int row, int value) {
    const evalsmith_weight *embedding;
@ADD@
}

static inline int32_t evalsmith_clamp(int32_t number, int32_t low, int32_t high) {
    return number < low ? low : number > high ? high : number;
}

/* A region's sum, rounded and at least 0. */
static inline int32_t evalsmith_pool(int32_t sum) {
    sum = (sum + (1 << EVALSMITH_VALUE_BITS) / 2) >> EVALSMITH_VALUE_BITS;
    return sum < 0 ? 0 : sum * (1 << EVALSMITH_VALUE_BITS);
}

/* The features since the last call, or since the start, are those of one region. */
static inline void evalsmith_end_region(evalsmith_sums *sums) {
@END_REGION@
}

static inline int32_t evalsmith_embed(int32_t sum, int32_t bias, int shift) {
    sum = ((sum + (1 << EVALSMITH_VALUE_BITS) / 2) >> EVALSMITH_VALUE_BITS) + bias;
    return evalsmith_clamp(sum, -32768 >> shift, 32767 >> shift) * (1 << shift);
}

static inline int32_t evalsmith_multiply(int32_t one, int32_t other, int shift) {
    return evalsmith_clamp((one * other + (1 << shift) / 2) >> shift, -32768, 32767);
}

static inline void evalsmith_dense(int32_t *x, int inputs, int units, const int16_t *weights, const int32_t *bias, int shift, int32_t most) {
    int32_t sums[EVALSMITH_WIDEST];
    for (int unit = 0; unit < units; unit++) sums[unit] = bias[unit];
    for (int i = 0; i < inputs; i++) {
        if (!x[i]) continue;
        for (int unit = 0; unit < units; unit++) sums[unit] += x[i] * weights[i * units + unit];
    }
    for (int unit = 0; unit < units; unit++) x[unit] = evalsmith_clamp(sums[unit] >> shift, -most - 1, most);
}

/* In 128ths of a point. */
static inline int64_t evalsmith_output(const evalsmith_sums *sums) {
    int32_t x[EVALSMITH_WIDEST];
    int64_t total = 0;
@OUTPUT@
}
