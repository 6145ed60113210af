/* The entry of the position with this key, or a null pointer. All images of a position have one key. */
static inline const int *evalsmith_book_find(uint64_t key) {
    size_t low = 0, high = sizeof evalsmith_book_keys / sizeof *evalsmith_book_keys - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (evalsmith_book_keys[middle] < key) low = middle + 1;
        else high = middle;
    }
    return evalsmith_book_keys[low] == key ? evalsmith_book_values + low : NULL;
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
    const int *entry = evalsmith_book_find(evalsmith_game_key(game)), *least = NULL;
    int moves[EVALSMITH_MAX_MOVES], best = -1;
    int count = entry && *entry % 2 ? evalsmith_game_moves(game, moves) : 0;
    for (int i = 0; i < count; i++) {
        evalsmith_game_play(game, moves[i]);
        entry = evalsmith_book_find(evalsmith_game_key(game));
        evalsmith_game_undo(game);
        if (entry && (!least || *entry < *least)) least = entry, best = moves[i];
    }
    return best;
}
#endif
