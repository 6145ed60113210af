
/* The book above lists its entries in the order of their keys. Each is a key and a value, in base 90. */
static inline uint64_t evalsmith_book_number(const char *text, int letters) {
    uint64_t number = 0;
    for (int i = 0; i < letters; i++) number = number * 90 + (uint64_t)(text[i] - '#' - (text[i] > '?') - (text[i] > '\\'));
    return number;
}

/* Even, and above every entry's value. */
#define EVALSMITH_NOT_IN_BOOK 131072

/* The value of the position with this key, which all its images have. It rises with the score, and is odd if the book
 * has the position's moves. */
static inline long evalsmith_book_value(uint64_t key) {
    long low = 0, high = EVALSMITH_BOOK_ENTRIES;
    key >>= EVALSMITH_BOOK_DROPPED_BITS;
    while (low < high) {
        long middle = (low + high) / 2;
        const char *part = evalsmith_book[middle / EVALSMITH_BOOK_IN_STRING];
        const char *entry = part + middle % EVALSMITH_BOOK_IN_STRING * (EVALSMITH_BOOK_KEY_LETTERS + EVALSMITH_BOOK_VALUE_LETTERS);
        uint64_t found = evalsmith_book_number(entry, EVALSMITH_BOOK_KEY_LETTERS);
        if (found == key) return (long)evalsmith_book_number(entry + EVALSMITH_BOOK_KEY_LETTERS, EVALSMITH_BOOK_VALUE_LETTERS);
        if (found < key) low = middle + 1;
        else high = middle;
    }
    return EVALSMITH_NOT_IN_BOOK;
}

/* The image of a square under one of the board's eight symmetries. */
static inline int evalsmith_image(int square, int symmetry) {
    int x = symmetry & 4 ? square / EVALSMITH_SIZE : square % EVALSMITH_SIZE;
    int y = symmetry & 4 ? square % EVALSMITH_SIZE : square / EVALSMITH_SIZE;
    if (symmetry & 1) x = EVALSMITH_SIZE - 1 - x;
    if (symmetry & 2) y = EVALSMITH_SIZE - 1 - y;
    return y * EVALSMITH_SIZE + x;
}

#ifdef EVALSMITH_HAS_GAME
@KEY@
/* The book's best move, or -1 once the game has left the book. */
#define EVALSMITH_HAS_BOOK 1
static inline int evalsmith_game_book_move(evalsmith_game *game) {
    long least = EVALSMITH_NOT_IN_BOOK;
    int moves[EVALSMITH_MAX_MOVES], best = -1;
    int count = evalsmith_book_value(evalsmith_game_key(game)) % 2 ? evalsmith_game_moves(game, moves) : 0;
    for (int i = 0; i < count; i++) {
        evalsmith_game_play(game, moves[i]);
        long value = evalsmith_book_value(evalsmith_game_key(game));
        evalsmith_game_undo(game);
        if (value < least) least = value, best = moves[i];
    }
    return best;
}
#endif
