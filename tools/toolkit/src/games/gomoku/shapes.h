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

/* How strong a threat a stone makes, on all four lines. "Plus" adds an open two or a blocked three. */
enum {
    EVALSMITH_NO_THREAT, EVALSMITH_MAKES_THREE, EVALSMITH_MAKES_THREE_PLUS, EVALSMITH_MAKES_TWO_THREES,
    EVALSMITH_MAKES_FOUR, EVALSMITH_MAKES_FOUR_PLUS, EVALSMITH_MAKES_FOUR_THREE, EVALSMITH_MAKES_OPEN_FOUR,
    EVALSMITH_MAKES_FIVE
};

/* The threat of a point's two best shapes. */
static inline int evalsmith_threat(int second, int best) {
    int company = (second >= EVALSMITH_OPEN_TWO) + (second >= EVALSMITH_OPEN_THREE);
    if (best == EVALSMITH_FIVE) return EVALSMITH_MAKES_FIVE;
    if (best == EVALSMITH_OPEN_FOUR || second == EVALSMITH_BLOCKED_FOUR) return EVALSMITH_MAKES_OPEN_FOUR;
    if (best == EVALSMITH_BLOCKED_FOUR) return EVALSMITH_MAKES_FOUR + company;
    return best >= EVALSMITH_OPEN_THREE ? EVALSMITH_MAKES_THREE + company : EVALSMITH_NO_THREAT;
}

/* Whether Black's four line shapes, of four bits each, are or may be a foul. Only the whole board can tell for sure. */
static inline int evalsmith_may_be_foul(int lines) {
    int fouls = 0, fours = 0, threes = 0;
    for (int line = 0; line < 4; line++) {
        int shape = lines >> 4 * line & 15;
        if (shape == EVALSMITH_FIVE) return 0;
        fouls += shape > EVALSMITH_FIVE;
        fours += shape == EVALSMITH_BLOCKED_FOUR || shape == EVALSMITH_OPEN_FOUR;
        threes += shape == EVALSMITH_OPEN_THREE || shape == EVALSMITH_WIDE_THREE;
    }
    return fouls || fours > 1 || threes > 1;
}

/* The code of four line shapes, which is their number among all sorted fours, plus 4096 times their threat. */
static inline int evalsmith_point_entry(int lines, int has_fouls) {
    int s[4], threat, has_two_fours = 0;
    for (int line = 0; line < 4; line++) {
        int shape = lines >> 4 * line & 15, place = line;
        has_two_fours |= shape == EVALSMITH_TWO_FOURS;
        if (shape > EVALSMITH_FIVE) shape = EVALSMITH_DEAD;
        for (; place > 0 && s[place - 1] > shape; place--) s[place] = s[place - 1];
        s[place] = shape;
    }
    threat = evalsmith_threat(s[2], s[3]);
    /* What may be a foul counts only as a plain four or three. */
    if (has_fouls && evalsmith_may_be_foul(lines))
        threat = threat >= EVALSMITH_MAKES_FOUR || has_two_fours ? (int)EVALSMITH_MAKES_FOUR : threat != 0;
    return 4096 * threat + s[0] + s[1] * (s[1] + 1) / 2 + s[2] * (s[2] + 1) * (s[2] + 2) / 6 + s[3] * (s[3] + 1) * (s[3] + 2) * (s[3] + 3) / 24;
}

/* By the points on both sides, two bits each: Black's line shape, plus 16 times White's. */
static uint8_t evalsmith_line_table[1 << 4 * EVALSMITH_REACH];
/* For Black and for White, by four line shapes. */
static uint16_t evalsmith_point_table[2][1 << 16];

static inline void evalsmith_make_shape_tables(void) {
    int spread[1 << 2 * EVALSMITH_REACH] = {0};
    for (int bits = 1; bits < 1 << 2 * EVALSMITH_REACH; bits++) spread[bits] = spread[bits / 2] << 2 | bits % 2;
    /* The wall has both bits. */
    for (int black = 0; black < 1 << 2 * EVALSMITH_REACH; black++)
        for (int white = 0; white < 1 << 2 * EVALSMITH_REACH; white++) {
            int of_black = evalsmith_line_shape(black & ~white, white, EVALSMITH_RENJU);
            int of_white = evalsmith_line_shape(white & ~black, black, 0);
            evalsmith_line_table[spread[black] | spread[white] << 1] = (uint8_t)(of_black + 16 * of_white);
        }
    for (int lines = 0; lines < 1 << 16; lines++) {
        evalsmith_point_table[1][lines] = (uint16_t)evalsmith_point_entry(lines, 0);
        evalsmith_point_table[0][lines] = EVALSMITH_RENJU ? (uint16_t)evalsmith_point_entry(lines, 1) : evalsmith_point_table[1][lines];
    }
}
