/* What a stone makes on one line, judged by so many points on each side. */
enum {
    EVALSMITH_DEAD, EVALSMITH_BLOCKED_ONE, EVALSMITH_OPEN_ONE, EVALSMITH_BLOCKED_TWO, EVALSMITH_OPEN_TWO,
    EVALSMITH_WIDE_TWO, EVALSMITH_WIDEST_TWO, EVALSMITH_BLOCKED_THREE, EVALSMITH_LOOSE_THREE, EVALSMITH_OPEN_THREE,
    EVALSMITH_WIDE_THREE, EVALSMITH_BLOCKED_FOUR, EVALSMITH_OPEN_FOUR, EVALSMITH_FIVE,
    EVALSMITH_OVERLINE, EVALSMITH_TWO_FOURS /* Black's under renju. In a code they count as dead. */
};
#define EVALSMITH_REACH (4 + EVALSMITH_EXACTLY_FIVE + EVALSMITH_RENJU)
#define EVALSMITH_CODES 2380

/* `own` and `blocked` have a bit for each point, in order, but for the stone's own. */
static inline int evalsmith_line_shape(int own, int blocked, int has_fouls) {
    static unsigned char tables[1 + EVALSMITH_RENJU][1 << 2 * EVALSMITH_REACH][1 << 2 * EVALSMITH_REACH];
    unsigned char (*known)[1 << 2 * EVALSMITH_REACH] = tables[has_fouls];
    int run = 1, ways[16] = {0}, shape, threes;
    if (known[own][blocked]) return known[own][blocked] - 1;
    for (int i = EVALSMITH_REACH; own >> i & 1; i++) run++;
    for (int i = EVALSMITH_REACH - 1; i >= 0 && own >> i & 1; i--) run++;
    for (int i = 0; i < 2 * EVALSMITH_REACH; i++)
        if (!((own | blocked) >> i & 1)) ways[evalsmith_line_shape(own | 1 << i, blocked, has_fouls)]++;
    threes = ways[EVALSMITH_OPEN_THREE] + ways[EVALSMITH_WIDE_THREE];
    if (run == 5 || (run > 5 && !EVALSMITH_EXACTLY_FIVE && !has_fouls)) shape = EVALSMITH_FIVE;
    else if (has_fouls && run > 5) shape = EVALSMITH_OVERLINE;
    else if (has_fouls && run < 4 && ways[EVALSMITH_FIVE] > 1) shape = EVALSMITH_TWO_FOURS;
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

/* The four line shapes of a stone of `color` on a point, from the weakest. Returns the worst of Black's own two. */
static inline int evalsmith_point_shapes(const int *board, int point, int color, int *shapes) {
    int foul = 0;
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
        shape = evalsmith_line_shape(own, blocked, EVALSMITH_RENJU && color == 1);
        if (shape > EVALSMITH_FIVE) foul = foul > shape ? foul : shape, shape = EVALSMITH_DEAD;
        for (; place > 0 && shapes[place - 1] > shape; place--) shapes[place] = shapes[place - 1];
        shapes[place] = shape;
    }
    return foul;
}

/* A bit for the threat that a point's two best shapes make: three, three and more, four, fork, open four or five. */
static inline int evalsmith_threat(int second, int best) {
    if (best == EVALSMITH_FIVE) return 32;
    if (best == EVALSMITH_OPEN_FOUR || second == EVALSMITH_BLOCKED_FOUR) return 16;
    if (second >= EVALSMITH_OPEN_THREE) return 8;
    if (best == EVALSMITH_BLOCKED_FOUR) return 4;
    return best < EVALSMITH_OPEN_THREE ? 0 : second >= EVALSMITH_OPEN_TWO ? 2 : 1;
}

/* The same for Black under renju, where what may be a foul counts only as a plain four or three. */
static inline int evalsmith_black_threat(const int *shapes, int foul) {
    int threes = 0, threat = evalsmith_threat(shapes[2], shapes[3]);
    for (int i = 0; i < 4; i++) threes += shapes[i] == EVALSMITH_OPEN_THREE || shapes[i] == EVALSMITH_WIDE_THREE;
    if (threat == 32 || !(foul || threes > 1 || shapes[2] >= EVALSMITH_BLOCKED_FOUR)) return threat;
    return shapes[3] >= EVALSMITH_BLOCKED_FOUR || foul == EVALSMITH_TWO_FOURS ? 4 : threat != 0;
}

static inline void evalsmith_count(evalsmith_sums *sums, int row, int mover) {
    evalsmith_add(sums, row, 1);
    if (EVALSMITH_WHITE && mover == -1) evalsmith_add(sums, EVALSMITH_ROWS / 2 + row, 1);
}

static inline int evalsmith_region(int point) {
    int column = (6 * (point % EVALSMITH_SIZE) + 3) / (2 * EVALSMITH_SIZE), row = (6 * (point / EVALSMITH_SIZE) + 3) / (2 * EVALSMITH_SIZE);
    return EVALSMITH_REGIONS ? 3 * row + column : 0;
}

static inline float evalsmith_evaluate(const int *board, int mover) {
    static int is_ready;
    int threats = 0, stones = 0, winner = 0;
    int64_t score;
    evalsmith_sums sums;
    if (!is_ready) evalsmith_load(), is_ready = 1;
    for (int point = 0; point < EVALSMITH_SIZE * EVALSMITH_SIZE; point++) stones += board[point] != 0;
    evalsmith_begin(&sums, stones);
    for (int region = 0; region < (EVALSMITH_REGIONS ? 9 : 1); region++) {
        for (int point = 0; point < EVALSMITH_SIZE * EVALSMITH_SIZE; point++) {
            for (int side = 0; side < 2 && evalsmith_region(point) == region; side++) {
                int color = side ? -mover : mover, s[4], code, foul;
                if (board[point] == -color) continue;
                foul = evalsmith_point_shapes(board, point, color, s);
                /* The number of the four shapes among all sorted fours. */
                code = s[0] + s[1] * (s[1] + 1) / 2 + s[2] * (s[2] + 1) * (s[2] + 2) / 6 + s[3] * (s[3] + 1) * (s[3] + 2) * (s[3] + 3) / 24;
                if (board[point]) {
                    if (s[3] == EVALSMITH_FIVE && winner >= 0) winner = side ? -1 : 1;
                    if (EVALSMITH_STONES) evalsmith_count(&sums, (2 * side + 1) * EVALSMITH_CODES + code, mover);
                } else {
                    threats |= (EVALSMITH_RENJU && color == 1 ? evalsmith_black_threat(s, foul) : evalsmith_threat(s[2], s[3])) << 6 * side;
                    if (EVALSMITH_POINTS && s[3] > EVALSMITH_OPEN_ONE) evalsmith_count(&sums, 2 * side * EVALSMITH_CODES + code, mover);
                }
            }
        }
        if (EVALSMITH_REGIONS) evalsmith_count(&sums, 0, mover);
        evalsmith_end_region(&sums);
    }
    if (winner || stones >= EVALSMITH_MOST_STONES) return (float)(100 * winner);
    if (EVALSMITH_THREATS) evalsmith_count(&sums, 4 * EVALSMITH_CODES + threats, mover);
    score = evalsmith_output(&sums);
    return (float)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score) / 128;
}
