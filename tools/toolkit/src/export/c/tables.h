/* The score is a sum of weights, each times its feature's value. */
typedef struct {
    int stage, ply;
    int64_t sum;
} evalsmith_sums;

static inline void evalsmith_clear(evalsmith_sums *sums) { sums->sum = 0; }

static inline void evalsmith_add(evalsmith_sums *sums, int row, int value) {
    sums->sum += (int64_t)evalsmith_weights[(long)sums->stage * EVALSMITH_ROWS + row] * value;
}

/* Only a net tells regions apart. */
static inline void evalsmith_end_region(evalsmith_sums *sums) { (void)sums; }

/* In 128ths of a point. */
static inline int64_t evalsmith_output(const evalsmith_sums *sums) {
    return sums->sum * (128 / EVALSMITH_STEPS) / (1 << EVALSMITH_VALUE_BITS);
}
