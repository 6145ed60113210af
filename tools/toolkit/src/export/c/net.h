/* Each feature adds a row of numbers, and a hidden layer turns their sums into the score. */
typedef struct {
    int stage;
    int32_t sum[EVALSMITH_WIDTH];
} evalsmith_sums;

static inline void evalsmith_add(evalsmith_sums *sums, int row, int value) {
    const evalsmith_weight *weights = evalsmith_weights + (long)row * EVALSMITH_WIDTH;
    for (int i = 0; i < EVALSMITH_WIDTH; i++) sums->sum[i] += weights[i] * value;
}

/* In 128ths of a point. */
static inline int64_t evalsmith_output(const evalsmith_sums *sums) {
    int32_t hidden[EVALSMITH_HIDDEN];
    int64_t output = 0;
    memcpy(hidden, evalsmith_hidden_bias + sums->stage * EVALSMITH_HIDDEN, sizeof hidden);
    for (int i = 0; i < EVALSMITH_WIDTH; i++) {
        int input = sums->stage * EVALSMITH_WIDTH + i;
        int32_t sum = ((sums->sum[i] + (1 << EVALSMITH_VALUE_BITS) / 2) >> EVALSMITH_VALUE_BITS) + evalsmith_sum_bias[input];
        if (sum <= 0) continue;
        for (int unit = 0; unit < EVALSMITH_HIDDEN; unit++) hidden[unit] += sum * evalsmith_hidden_weights[input * EVALSMITH_HIDDEN + unit];
    }
    for (int unit = 0; unit < EVALSMITH_HIDDEN; unit++)
        if (hidden[unit] > 0) output += (int64_t)(hidden[unit] >> 8) * evalsmith_output_weights[sums->stage * EVALSMITH_HIDDEN + unit];
    return (output >> 16) + evalsmith_output_bias[sums->stage];
}
