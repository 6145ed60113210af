static inline uint64_t evalsmith_scramble(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

/* A position's entry, or a null pointer. Its key is the hash of the least of its eight images. */
static inline const int *evalsmith_book_entry(uint64_t own, uint64_t other) {
    uint64_t least_own = own, least_other = other, key;
    size_t low = 0, high = sizeof evalsmith_book_keys / sizeof *evalsmith_book_keys - 1;
    for (int symmetry = 1; symmetry < 8; symmetry++) {
        uint64_t mine = 0, theirs = 0;
        for (int square = 0; square < 64; square++) {
            mine |= (own >> square & 1) << evalsmith_turn(square, symmetry);
            theirs |= (other >> square & 1) << evalsmith_turn(square, symmetry);
        }
        if (mine < least_own || (mine == least_own && theirs < least_other)) least_own = mine, least_other = theirs;
    }
    key = evalsmith_scramble(evalsmith_scramble(least_own + 0x9e3779b97f4a7c15) ^ least_other);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (evalsmith_book_keys[middle] < key) low = middle + 1;
        else high = middle;
    }
    return evalsmith_book_keys[low] == key ? evalsmith_book_values + low : NULL;
}

/* The square of the book's best move, or -1 once the game has left the book. */
#define EVALSMITH_HAS_BOOK 1
static inline int evalsmith_book_move(uint64_t own, uint64_t other) {
    const int *entry = evalsmith_book_entry(own, other), *least = NULL;
    int best = -1;
    for (uint64_t moves = entry && *entry % 2 ? evalsmith_moves(own, other) : 0; moves; moves &= moves - 1) {
        int square = evalsmith_first(moves);
        uint64_t flips = evalsmith_flips(own, other, square);
        entry = evalsmith_book_entry(other ^ flips, own ^ flips ^ (uint64_t)1 << square);
        if (entry && (!least || *entry < *least)) least = entry, best = square;
    }
    return best;
}
