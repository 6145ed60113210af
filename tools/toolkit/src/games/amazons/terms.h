/* The room around the squares that some amazons reach, over the length of the slide there. */
static inline int evalsmith_mobility(evalsmith_squares amazons, evalsmith_squares empty) {
    static const int shares[9] = {128, 64, 43, 32, 26, 21, 18, 16, 14};
    evalsmith_squares rings[EVALSMITH_SIZE];
    int count = EVALSMITH_KERNEL(evalsmith_rings, (amazons, empty, rings)), sum = 0;
    for (int i = 0; i < count; i++) sum += shares[i] * evalsmith_count(evalsmith_spread(rings[i]) & empty);
    return sum;
}

static inline int evalsmith_confinement(evalsmith_squares amazons, evalsmith_squares empty) {
    /* A multiple of every distance. */
    const int whole = 2520;
    int sum = 0;
    for (; amazons; amazons &= amazons - 1) {
        evalsmith_squares rings[EVALSMITH_SIZE];
        int count = EVALSMITH_KERNEL(evalsmith_rings, (amazons & (0 - amazons), empty, rings)), room = 0;
        for (int i = 0; i < count; i++)
            for (evalsmith_squares ends = rings[i]; ends; ends &= ends - 1)
                room += whole / (i + 1) * (evalsmith_count(evalsmith_spread(ends & (0 - ends)) & empty) - 1);
        sum += 128 * 100 * whole / (10 * whole + room);
    }
    return sum;
}

static inline void evalsmith_add_amazons(evalsmith_sums *sums, evalsmith_squares amazons, int side, evalsmith_squares empty, evalsmith_squares contested) {
    static const int by_moves[19] = {0, 0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7};
    for (; amazons; amazons &= amazons - 1) {
        evalsmith_squares amazon = amazons & (0 - amazons), reach = evalsmith_slides(amazon, empty);
        int liberties = evalsmith_least(evalsmith_count(evalsmith_spread(amazon) & empty), 5);
        int kind = 48 * ((reach & contested) != 0) + 8 * liberties + by_moves[evalsmith_least(evalsmith_count(reach), 18)];
        int x = evalsmith_first(amazon) % EVALSMITH_SIZE, y = evalsmith_first(amazon) / EVALSMITH_SIZE, low, high;
        x = evalsmith_least(x, EVALSMITH_SIZE - 1 - x), y = evalsmith_least(y, EVALSMITH_SIZE - 1 - y);
        low = evalsmith_least(x, y), high = x + y - low;
        if (EVALSMITH_AMAZONS) evalsmith_add(sums, 30 + 96 * side + kind, 1024);
        if (EVALSMITH_SQUARES) evalsmith_add(sums, 222 + 15 * side + high * (high + 1) / 2 + low, 1024);
    }
}

/* Writes each square's state. Each side has a bit for being no later by king moves, and one for queen moves. */
static inline void evalsmith_mark_squares(unsigned char *states, const evalsmith_board *board, const evalsmith_race *queen, const evalsmith_squares *king) {
    evalsmith_squares contested = queen->all[0] & queen->all[1];
    const evalsmith_squares planes[4] = {
        (contested & ~king[1]) | board->own, (contested & ~king[0]) | board->other,
        queen->all[0] & ~queen->first[1], queen->all[1] & ~queen->first[0]};
    for (int first = 0; first < EVALSMITH_CELLS; first += 8) {
        uint64_t eight = 0;
        for (int bit = 0; bit < 4; bit++) {
            /* Each bit of a byte goes to a byte of its own. */
            uint64_t bits = (uint64_t)(planes[bit] >> first & 255) * 0x0101010101010101 & 0x8040201008040201;
            eight |= ((bits + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101) << bit;
        }
        for (int i = 0; i < 8; i++) states[first + i] = (unsigned char)(eight >> 8 * i);
    }
}

/* A square counts 128, and a feature that is simply there 1024. */
static inline void evalsmith_add_terms(evalsmith_sums *sums, const evalsmith_board *board) {
    evalsmith_squares empty = board->empty, contested, king[2], far_ahead[2], bands[2][4];
    evalsmith_race queen;
    int leads;
    evalsmith_queen_race(&queen, board);
    leads = evalsmith_king_race(board, queen.all, king, far_ahead);
    contested = queen.all[0] & queen.all[1];
    evalsmith_begin(sums, evalsmith_arrows(board));
    if (EVALSMITH_MOVER) evalsmith_add(sums, 0, 1024);
    if (EVALSMITH_QUEEN) evalsmith_add(sums, 1, 128 * (evalsmith_count(queen.first[0]) - evalsmith_count(queen.first[1])));
    if (EVALSMITH_KING) evalsmith_add(sums, 2, 128 * (evalsmith_count(king[0]) - evalsmith_count(king[1])));
    if (EVALSMITH_QUEEN_CLOSENESS) evalsmith_add(sums, 3, queen.closeness);
    if (EVALSMITH_KING_CLOSENESS) evalsmith_add(sums, 4, 128 * leads / 6);
    if (EVALSMITH_MOBILITY) evalsmith_add(sums, 5, (evalsmith_mobility(board->own, empty) - evalsmith_mobility(board->other, empty)) / 4);
    if (EVALSMITH_TIES) evalsmith_add(sums, 6, 128 * evalsmith_count(contested & ~queen.first[0] & ~queen.first[1]));
    if (EVALSMITH_TIES) evalsmith_add(sums, 7, 128 * evalsmith_count(contested & ~king[0] & ~king[1]));
    if (EVALSMITH_CONFINEMENT) evalsmith_add(sums, 8, evalsmith_confinement(board->other, empty) - evalsmith_confinement(board->own, empty));
    for (int side = 0; side < 2; side++) {
        bands[side][0] = queen.one[side];
        bands[side][1] = queen.two[side] ^ queen.one[side];
        bands[side][2] = queen.all[side] ^ queen.two[side];
        bands[side][3] = empty ^ queen.all[side];
        if (!EVALSMITH_LEADS) continue;
        evalsmith_add(sums, 24 + 3 * side, 128 * evalsmith_count(king[side] & contested & queen.first[side]));
        evalsmith_add(sums, 25 + 3 * side, 128 * evalsmith_count(far_ahead[side]));
        evalsmith_add(sums, 26 + 3 * side, 128 * evalsmith_count(far_ahead[side] & queen.first[side]));
    }
    for (unsigned pair = 0; EVALSMITH_DISTANCES && pair < 15; pair++)
        evalsmith_add(sums, 9 + pair, 128 * evalsmith_count(bands[0][pair / 4] & bands[1][pair % 4]));
    evalsmith_add_amazons(sums, board->own, 0, empty, contested);
    evalsmith_add_amazons(sums, board->other, 1, empty, contested);
    for (int side = 0; EVALSMITH_ROLES && side < 2; side++) evalsmith_add_roles(sums, board, side, &queen, king, far_ahead);
    if (EVALSMITH_BLOCKS) {
        unsigned char states[EVALSMITH_CELLS + 8];
        evalsmith_mark_squares(states, board, &queen, king);
        evalsmith_add_blocks(sums, states);
    }
}

/* The mover's score; or with a `context`, the policy head's view. */
static inline int evalsmith_estimate_portable(const evalsmith_board *board, int16_t *context) {
    evalsmith_sums sums;
    int64_t score;
    if (!(evalsmith_spread(board->own) & board->empty)) return -12800;
    evalsmith_add_terms(&sums, board);
#if EVALSMITH_IS_NET
    score = evalsmith_finish(&sums, context);
#else
    score = evalsmith_output(&sums), (void)context;
#endif
    return (int)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score);
}
EVALSMITH_CLONE(int, evalsmith_estimate, (const evalsmith_board *board, int16_t *context), (board, context))
