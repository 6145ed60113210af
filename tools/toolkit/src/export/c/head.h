/* The logit of the move with these rows, in 128ths, by the policy head's view of the position. */
static inline int evalsmith_logit(const int16_t *context, int a, int b, int c) {
    const int16_t *rows = @EMBEDDINGS@, *bias = @BIAS@;
    const int width = @WIDTH@;
    int32_t products = EVALSMITH_KERNEL(evalsmith_dot_three, (context, rows + a * width, rows + b * width, rows + c * width, width));
    return (products >> @SHIFT@) + bias[a] + bias[b] + bias[c];
}
