/* The least of the hashes of the position's images. */
static inline uint64_t evalsmith_game_key(const evalsmith_game *game) {
    const evalsmith_board *board = evalsmith_game_board(game);
    uint64_t least = ~(uint64_t)0;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        evalsmith_board image = {0, 0, 0};
        for (int square = 0; square < EVALSMITH_CELLS; square++) {
            evalsmith_squares place = evalsmith_only(evalsmith_image(square, symmetry));
            if (evalsmith_has(board->own, square)) image.own |= place;
            if (evalsmith_has(board->other, square)) image.other |= place;
            if (evalsmith_has(board->empty, square)) image.empty |= place;
        }
        if (evalsmith_hash(&image) < least) least = evalsmith_hash(&image);
    }
    return least;
}
