#define EVALSMITH_MARKED_WORDS ((EVALSMITH_MARKED_IMAGES + 7) / 8 * 2)
/* For each row of the board and each set of its squares, the sum of their place values in each marked image. */
static uint64_t evalsmith_marked_places[8][256][EVALSMITH_MARKED_WORDS], evalsmith_marked_squares;

static inline void evalsmith_add_marked_place(int image, int square, int value) {
    evalsmith_marked_squares |= (uint64_t)1 << square;
    for (int set = 0; set < 256; set++)
        if (set >> square % 8 & 1) evalsmith_marked_places[square / 8][set][image / 4] += (uint64_t)value << image % 4 * 16;
}

/* A marked image's filling is in base 6. An empty square is 1 if the mover can play there, plus 2 if the opponent can.
 * The mover's disc is 4 and the opponent's 5. Each plane has one bit of every square's digit. */
static inline void evalsmith_add_marked(evalsmith_sums *sums, const int32_t *const *rows, uint64_t own, uint64_t other, uint64_t own_moves, uint64_t other_moves) {
    uint64_t planes[3] = {own | other, other_moves, own_moves | other}, fillings[EVALSMITH_MARKED_WORDS] = {0};
    for (int plane = 0; plane < 3; plane++) {
        uint64_t squares = planes[plane] & evalsmith_marked_squares;
        for (int i = 0; i < EVALSMITH_MARKED_WORDS; i++) fillings[i] *= 2;
        for (int row = 0; row < 8; row++, squares >>= 8)
            for (int i = 0; i < EVALSMITH_MARKED_WORDS; i++) fillings[i] += evalsmith_marked_places[row][squares & 255][i];
    }
    for (int i = 0; i < EVALSMITH_MARKED_IMAGES; i++) evalsmith_add(sums, rows[i][(uint16_t)(fillings[i / 4] >> i % 4 * 16)], 1);
}
