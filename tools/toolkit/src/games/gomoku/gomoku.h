/* What a stone makes on one line, judged by so many points on each side. */
enum {
    EVALSMITH_DEAD, EVALSMITH_BLOCKED_ONE, EVALSMITH_OPEN_ONE, EVALSMITH_BLOCKED_TWO, EVALSMITH_OPEN_TWO,
    EVALSMITH_WIDE_TWO, EVALSMITH_WIDEST_TWO, EVALSMITH_BLOCKED_THREE, EVALSMITH_LOOSE_THREE, EVALSMITH_OPEN_THREE,
    EVALSMITH_WIDE_THREE, EVALSMITH_BLOCKED_FOUR, EVALSMITH_OPEN_FOUR, EVALSMITH_FIVE
};
#define EVALSMITH_REACH (4 + EVALSMITH_EXACTLY_FIVE)
#define EVALSMITH_CODES 2380

/* `own` and `blocked` have a bit for each point, in order, but for the stone's own. */
static inline int evalsmith_line_shape(int own, int blocked) {
    static unsigned char known[1 << 2 * EVALSMITH_REACH][1 << 2 * EVALSMITH_REACH];
    int run = 1, ways[14] = {0}, shape, threes;
    if (known[own][blocked]) return known[own][blocked] - 1;
    for (int i = EVALSMITH_REACH; own >> i & 1; i++) run++;
    for (int i = EVALSMITH_REACH - 1; i >= 0 && own >> i & 1; i--) run++;
    for (int i = 0; i < 2 * EVALSMITH_REACH; i++)
        if (!((own | blocked) >> i & 1)) ways[evalsmith_line_shape(own | 1 << i, blocked)]++;
    threes = ways[EVALSMITH_OPEN_THREE] + ways[EVALSMITH_WIDE_THREE];
    if (run == 5 || (run > 5 && !EVALSMITH_EXACTLY_FIVE)) shape = EVALSMITH_FIVE;
    else if (ways[EVALSMITH_FIVE]) shape = EVALSMITH_BLOCKED_FOUR + (ways[EVALSMITH_FIVE] > 1);
    else if (ways[EVALSMITH_OPEN_FOUR]) shape = EVALSMITH_OPEN_THREE + (ways[EVALSMITH_OPEN_FOUR] > 1);
    else if (ways[EVALSMITH_BLOCKED_FOUR]) shape = EVALSMITH_BLOCKED_THREE + (ways[EVALSMITH_BLOCKED_FOUR] > 2);
    else if (threes) shape = EVALSMITH_OPEN_TWO + (threes > 2) + (threes > 3);
    else if (ways[EVALSMITH_BLOCKED_THREE] + ways[EVALSMITH_LOOSE_THREE]) shape = EVALSMITH_BLOCKED_TWO;
    else if (ways[EVALSMITH_OPEN_TWO] + ways[EVALSMITH_WIDE_TWO] + ways[EVALSMITH_WIDEST_TWO]) shape = EVALSMITH_OPEN_ONE;
    else shape = ways[EVALSMITH_BLOCKED_TWO] ? EVALSMITH_BLOCKED_ONE : EVALSMITH_DEAD;
    known[own][blocked] = (unsigned char)(shape + 1);
    return shape;
}

/* The four line shapes of a stone of `color` on a point, from the weakest. */
static inline void evalsmith_point_shapes(const int *board, int point, int color, int *shapes) {
    static const int steps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    for (int line = 0; line < 4; line++) {
        int own = 0, blocked = 0, shape, place = line;
        for (int i = 0; i < 2 * EVALSMITH_REACH; i++) {
            int distance = i - EVALSMITH_REACH + (i >= EVALSMITH_REACH);
            int x = point % EVALSMITH_SIZE + distance * steps[line][0], y = point / EVALSMITH_SIZE + distance * steps[line][1];
            int stone = x < 0 || y < 0 || x >= EVALSMITH_SIZE || y >= EVALSMITH_SIZE ? -color : board[y * EVALSMITH_SIZE + x];
            own |= (stone == color) << i;
            blocked |= (stone == -color) << i;
        }
        shape = evalsmith_line_shape(own, blocked);
        for (; place > 0 && shapes[place - 1] > shape; place--) shapes[place] = shapes[place - 1];
        shapes[place] = shape;
    }
}

/* A bit for the threat that a point's two best shapes make: three, three and more, four, fork, open four or five. */
static inline int evalsmith_threat(int second, int best) {
    if (best == EVALSMITH_FIVE) return 32;
    if (best == EVALSMITH_OPEN_FOUR || second == EVALSMITH_BLOCKED_FOUR) return 16;
    if (second >= EVALSMITH_OPEN_THREE) return 8;
    if (best == EVALSMITH_BLOCKED_FOUR) return 4;
    return best < EVALSMITH_OPEN_THREE ? 0 : second >= EVALSMITH_OPEN_TWO ? 2 : 1;
}

static inline float evalsmith_evaluate(const int *board, int mover) {
    static int is_ready;
    int threats = 0, empties = 0, winner = 0;
    int64_t score;
    evalsmith_sums sums;
    if (!is_ready) evalsmith_load(), is_ready = 1;
    for (int point = 0; point < EVALSMITH_SIZE * EVALSMITH_SIZE; point++) empties += !board[point];
    evalsmith_begin(&sums, EVALSMITH_SIZE * EVALSMITH_SIZE - empties);
    for (int point = 0; point < EVALSMITH_SIZE * EVALSMITH_SIZE; point++) {
        for (int side = 0; side < 2; side++) {
            int color = side ? -mover : mover, s[4], code;
            if (board[point] == -color) continue;
            evalsmith_point_shapes(board, point, color, s);
            /* The number of the four shapes among all sorted fours. */
            code = s[0] + s[1] * (s[1] + 1) / 2 + s[2] * (s[2] + 1) * (s[2] + 2) / 6 + s[3] * (s[3] + 1) * (s[3] + 2) * (s[3] + 3) / 24;
            if (board[point]) {
                if (s[3] == EVALSMITH_FIVE && winner >= 0) winner = side ? -1 : 1;
                if (EVALSMITH_STONES) evalsmith_add(&sums, (2 * side + 1) * EVALSMITH_CODES + code, 1);
            } else {
                threats |= evalsmith_threat(s[2], s[3]) << 6 * side;
                if (EVALSMITH_POINTS && s[3] > EVALSMITH_OPEN_ONE) evalsmith_add(&sums, 2 * side * EVALSMITH_CODES + code, 1);
            }
        }
    }
    if (winner || !empties) return (float)(100 * winner);
    if (EVALSMITH_THREATS) evalsmith_add(&sums, 4 * EVALSMITH_CODES + threats, 1);
    score = evalsmith_output(&sums);
    return (float)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score) / 128;
}
