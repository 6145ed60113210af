static inline int evalsmith_least(int one, int other) { return one < other ? one : other; }

/* Adds one of an amazon's three roles: three counts by their bands, and a fourth up to 3. */
static inline void evalsmith_add_role(evalsmith_sums *sums, int side, int role, int first, int second, int third, int fourth) {
    static const unsigned char bands[12] = {0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5};
    int kind = 144 * bands[evalsmith_least(first, 11)] + 24 * bands[evalsmith_least(second, 11)] + 4 * bands[evalsmith_least(third, 11)];
    evalsmith_add(sums, 252 + 864 * (3 * side + role) + kind + evalsmith_least(fourth, 3), 512);
}

/* The number of an unordered pair. */
static inline int evalsmith_pair(int one, int other) {
    int high = one > other ? one : other;
    return high * (high + 1) / 2 + (one + other - high);
}

/* Adds each block of 2x2 whose squares' states are not all 0. */
static inline void evalsmith_add_blocks(evalsmith_sums *sums, const unsigned char *states) {
    for (int y = 0; y < EVALSMITH_SIZE - 1; y++)
        for (int x = 0; x < EVALSMITH_SIZE - 1; x++) {
            const unsigned char *top = states + y * EVALSMITH_SIZE + x, *bottom = top + EVALSMITH_SIZE;
            int block = evalsmith_pair(evalsmith_pair(top[0], bottom[1]), evalsmith_pair(top[1], bottom[0]));
            if (block) evalsmith_add(sums, 5436 + block, 256);
        }
}
