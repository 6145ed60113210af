/* The least of the hashes of the position's images. */
static inline uint64_t evalsmith_game_key(const evalsmith_game *game) {
    uint64_t least = ~(uint64_t)0;
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        /* The mover's stones, and the opponent's in the upper half, on the largest board. */
        uint64_t rows[20] = {0}, hash = 0;
        for (int point = 0; point < EVALSMITH_POINT_COUNT; point++) {
            int content = evalsmith_content(&game->board, evalsmith_cell_of(point)), image = evalsmith_image(point, symmetry);
            if (content) rows[image / EVALSMITH_SIZE] |= (uint64_t)1 << (image % EVALSMITH_SIZE + 32 * (content - 1 != game->board.mover));
        }
        for (int y = 0; y < 20; y++) hash = ((hash << 29 | hash >> 35) ^ rows[y]) * 0x2545f4914f6cdd1d ^ hash >> 31;
        hash = evalsmith_mix(hash, EVALSMITH_RENJU && game->board.mover);
        if (hash < least) least = hash;
    }
    return least;
}
