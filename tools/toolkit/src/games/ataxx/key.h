/* The least of the hashes of the position's images. A blocked square counts as a stone of both sides. */
static inline uint64_t evalsmith_game_key(const evalsmith_game *game) {
    const evalsmith_board *board = evalsmith_game_board(game);
    uint64_t least = ~(uint64_t)0;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        uint64_t own = 0, other = 0;
        for (int square = 0; square < EVALSMITH_SQUARES; square++) {
            uint64_t image = evalsmith_only(evalsmith_image(square, symmetry));
            if (~(board->other | board->empty) & evalsmith_only(square)) own |= image;
            if (~(board->own | board->empty) & evalsmith_only(square)) other |= image;
        }
        if (evalsmith_mix(own, other) < least) least = evalsmith_mix(own, other);
    }
    return least;
}
