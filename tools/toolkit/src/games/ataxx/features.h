/* An image's configuration is a ternary number with a digit for each square, lowest first: 0 if it is empty or blocked,
 * 1 for the mover and 2 for the opponent. The images are padded to whole vectors. */
#define EVALSMITH_LANES (EVALSMITH_IMAGES / 16 * 16 + 16)

/* By a row of the board and the stones on it, the sum of their place values in each image. */
static uint16_t evalsmith_places[EVALSMITH_SIZE][128][EVALSMITH_LANES];
/* For each image, its pattern's first configuration; and the row of each configuration. */
static int evalsmith_starts[EVALSMITH_LANES], evalsmith_row_of[EVALSMITH_CONFIGURATIONS + 1];

/* Numbers a pattern's configurations from `row` on, so that those that a mirror exchanges share one. Returns the next. */
static inline int evalsmith_number_rows(int *rows, int row, int length, int mirrors, const int *orders) {
    int digits[11] = {0};
    for (int index = 0; !digits[length]; index++) {
        int least = index, place = 0;
        for (int mirror = 0; mirror < mirrors; mirror++) {
            int image = 0;
            for (int i = length - 1; i >= 0; i--) image = 3 * image + digits[orders[mirror * length + i]];
            least = image < least ? image : least;
        }
        rows[index] = least < index ? rows[least] : row++;
        while (++digits[place] == 3) digits[place++] = 0;
    }
    return row;
}

static inline void evalsmith_prepare(void) {
    static int is_ready;
    int lane = 0, start = 0, row = 0;
    if (is_ready) return;
    is_ready = 1;
    evalsmith_load();
    for (int square = 0; square < EVALSMITH_SQUARES; square++) {
        uint64_t bit = evalsmith_only(square);
        evalsmith_near[square] = evalsmith_spread(bit) ^ bit;
        evalsmith_far[square] = evalsmith_reach(bit) ^ evalsmith_spread(bit);
    }
    for (const int *next = evalsmith_patterns; *next;) {
        int length = next[0], images = next[1], mirrors = next[2], value = 1;
        for (next += 3; images > 0; images--, lane++) {
            evalsmith_starts[lane] = start;
            value = 1;
            for (int place = 0; place < length; place++, next++, value *= 3)
                for (int stones = 0; stones < 128; stones++) {
                    uint16_t *sum = &evalsmith_places[*next / EVALSMITH_SIZE][stones][lane];
                    if (stones >> *next % EVALSMITH_SIZE & 1) *sum = (uint16_t)(*sum + value);
                }
        }
        row = evalsmith_number_rows(evalsmith_row_of + start, row, length, mirrors, next);
        next += mirrors * length;
        start += value;
    }
}

/* The most that one move changes the lead by: 2 for each capture, and 1 for a new stone. */
static inline int evalsmith_best_gain(uint64_t own, uint64_t other, uint64_t empty) {
    /* For each square, the number of the opponent's stones that touch it, as bit planes. */
    uint64_t planes[4] = {0}, best = evalsmith_reach(own) & empty;
    const uint64_t beside[8] = {other << 1, other >> 1, other << 7, other >> 7, other << 8, other >> 8, other << 9, other >> 9};
    int captures = 0;
    for (int way = 0; way < 8; way++) {
        uint64_t twos = planes[0] & beside[way], fours = planes[1] & twos;
        planes[3] |= planes[2] & fours;
        planes[2] ^= fours;
        planes[1] ^= twos;
        planes[0] ^= beside[way];
    }
    for (int plane = 3; plane >= 0; plane--) {
        uint64_t more = best & planes[plane];
        best = more ? more : best;
        captures = 2 * captures + (more != 0);
    }
    return 2 * captures + ((best & evalsmith_spread(own)) != 0);
}

static inline int evalsmith_least(int one, int other) { return one < other ? one : other; }

/* The score of a game that goes on. Given a `context`, it writes the policy head's view there instead. */
static inline int evalsmith_estimate_portable(const evalsmith_board *board, int16_t *context) {
    const uint64_t own = board->own, other = board->other, empty = board->empty;
    int lead = evalsmith_count(own) - evalsmith_count(other), empties = evalsmith_least(evalsmith_count(empty), EVALSMITH_MAX_PLY);
    int own_room = evalsmith_least(evalsmith_count(evalsmith_spread(own) & empty), 15);
    int other_room = evalsmith_least(evalsmith_count(evalsmith_spread(other) & empty), 15);
    uint16_t configurations[EVALSMITH_LANES] = {0};
    evalsmith_sums sums;
    int64_t score;
    for (int y = 0; y < EVALSMITH_SIZE; y++) {
        const uint16_t *ones = evalsmith_places[y][own >> 8 * y & 127], *twos = evalsmith_places[y][other >> 8 * y & 127];
        for (int i = 0; i < EVALSMITH_LANES; i++) configurations[i] = (uint16_t)(configurations[i] + ones[i] + 2 * twos[i]);
    }
    evalsmith_begin(&sums, EVALSMITH_MAX_PLY - empties);
    for (int i = 0; i < EVALSMITH_IMAGES; i++) evalsmith_add(&sums, evalsmith_row_of[evalsmith_starts[i] + configurations[i]], 1);
    if (EVALSMITH_LEAD) evalsmith_add(&sums, EVALSMITH_FIRST_TERM + 30 + (lead < -30 ? -30 : evalsmith_least(lead, 30)), 1);
    if (EVALSMITH_GAINS)
        evalsmith_add(&sums, EVALSMITH_FIRST_TERM + 61 + 18 * evalsmith_best_gain(own, other, empty) + evalsmith_best_gain(other, own, empty), 1);
    if (EVALSMITH_ROOM) evalsmith_add(&sums, EVALSMITH_FIRST_TERM + 385 + 16 * own_room + other_room, 1);
    if (EVALSMITH_EMPTIES) evalsmith_add(&sums, EVALSMITH_FIRST_TERM + 641 + empties, 1);
#if EVALSMITH_IS_NET
    score = evalsmith_finish(&sums, context);
#else
    (void)context;
    score = evalsmith_output(&sums);
#endif
    return (int)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score);
}
EVALSMITH_CLONE(int, evalsmith_estimate, (const evalsmith_board *board, int16_t *context), (board, context))
