/* The least of the hashes of the position's images. */
static inline uint64_t evalsmith_game_key(const evalsmith_game *game) {
    const evalsmith_board *board = evalsmith_game_board(game);
    uint64_t least = ~(uint64_t)0;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        evalsmith_points own = 0, other = 0;
        for (int point = 0; point < EVALSMITH_MAX_MOVES; point++) {
            if (board->own & evalsmith_only(point)) own |= evalsmith_only(evalsmith_image(point, symmetry));
            if (board->other & evalsmith_only(point)) other |= evalsmith_only(evalsmith_image(point, symmetry));
        }
        if (evalsmith_hash(own, other) < least) least = evalsmith_hash(own, other);
    }
    return least;
}
