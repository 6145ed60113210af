/* The logit of the move with these rows, in 128ths. Only a net's policy head has a context. */
static inline int evalsmith_logit(const int16_t *context, int a, int b, int c) {
    (void)context;
    return evalsmith_ordering[a] + evalsmith_ordering[b] + evalsmith_ordering[c];
}
