/* The hash of the least of the position's eight images. */
static inline uint64_t evalsmith_key(uint64_t own, uint64_t other) {
    uint64_t least_own = own, least_other = other;
    for (int symmetry = 1; symmetry < 8; symmetry++) {
        uint64_t mine = 0, theirs = 0;
        for (int square = 0; square < 64; square++) {
            mine |= (own >> square & 1) << evalsmith_image(square, symmetry);
            theirs |= (other >> square & 1) << evalsmith_image(square, symmetry);
        }
        if (mine < least_own || (mine == least_own && theirs < least_other)) least_own = mine, least_other = theirs;
    }
    return evalsmith_mix(least_own, least_other);
}

static inline uint64_t evalsmith_game_key(const evalsmith_game *game) {
    return evalsmith_key(evalsmith_game_position(game)->own, evalsmith_game_position(game)->other);
}

/* For those who keep their own bitboards: the square of the book's best move, or -1 once the game has left the book. */
static inline int evalsmith_book_move(uint64_t own, uint64_t other) {
    long least = EVALSMITH_NOT_IN_BOOK;
    int best = -1;
    for (uint64_t moves = evalsmith_book_value(evalsmith_key(own, other)) % 2 ? evalsmith_moves(own, other) : 0; moves; moves &= moves - 1) {
        int square = evalsmith_first(moves);
        uint64_t flips = evalsmith_flips(own, other, square);
        long value = evalsmith_book_value(evalsmith_key(other ^ flips, own ^ flips ^ (uint64_t)1 << square));
        if (value < least) least = value, best = square;
    }
    return best;
}
