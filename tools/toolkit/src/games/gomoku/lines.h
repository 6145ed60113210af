/* Each point has its own sum: of its codes, of the stones on its four lines, and of how crowded it is. */
/* An arm is the four points on one side, and a line is a pair of arms in any order, and the point between them. */
#define EVALSMITH_ARMS 121
#define EVALSMITH_PAIRS (EVALSMITH_ARMS * (EVALSMITH_ARMS + 1) / 2)
#define EVALSMITH_FIRST_LINE ((1 + EVALSMITH_WHITE) * EVALSMITH_PLAIN_ROWS)
#define EVALSMITH_FIRST_SHAPE (EVALSMITH_FIRST_LINE + 3 * EVALSMITH_PAIRS)
#define EVALSMITH_FIRST_CROWD (EVALSMITH_FIRST_SHAPE + 3 * 256)
#ifndef EVALSMITH_DISTRICT_LANES
#define EVALSMITH_DISTRICT_LANES 0
#define EVALSMITH_FIRST_DISTRICT_LANE 0
#define EVALSMITH_DISTRICT_THRESHOLD 0
#endif

/* For each side, the number of a pair by its eight points, with two bits each. */
static uint16_t evalsmith_pairs[2][1 << 16];
/* A line's row plus that of its shapes, which under renju differ for White. */
static evalsmith_lane evalsmith_by_line[1 + EVALSMITH_RENJU][3 * EVALSMITH_PAIRS][EVALSMITH_LANES] EVALSMITH_ALIGNED;
static evalsmith_lane evalsmith_by_crowds[EVALSMITH_CROWDS * EVALSMITH_CROWDS][EVALSMITH_LANES] EVALSMITH_ALIGNED;

/* One side's sums, and the stones that they are for. Those of an empty board are all 0. */
typedef struct {
    evalsmith_lane points[EVALSMITH_POINT_COUNT][EVALSMITH_LANES], districts[9][EVALSMITH_LANES];
    uint64_t rows[EVALSMITH_SIZE];
} evalsmith_accumulator;

/* A content of the board as the side `view` sees it: 1 for its own stone, and 2 for the other's. */
static inline int evalsmith_seen_by(int view, int content) { return 0xd8e4 >> (8 * view + 2 * content) & 3; }

/* Two arms as the board has them. */
static inline int evalsmith_key_of(int view, int before, int after) {
    int key = 0;
    for (int step = 0; step < 4; step++) {
        key |= evalsmith_seen_by(view, before ? (before - 1) % 3 : 3) << (6 - 2 * step);
        key |= evalsmith_seen_by(view, after ? (after - 1) % 3 : 3) << (8 + 2 * step);
        before = before ? (before - 1) / 3 : 0;
        after = after ? (after - 1) / 3 : 0;
    }
    return key;
}

static inline void evalsmith_prepare_pair(int view, int pair, int high, int low) {
    int key = evalsmith_key_of(view, high, low), has_stone = (key ^ key >> 1) & 0x5555;
    /* Where the rule looks one point further, that counts as empty. */
    int both = evalsmith_line_table[key << 2 * (EVALSMITH_REACH - 4)], shapes = view ? both : both % 16 * 16 + both / 16;
    evalsmith_pairs[view][key] = evalsmith_pairs[view][evalsmith_key_of(view, low, high)] = (uint16_t)pair;
    for (int centre = !has_stone; centre < 3 && view <= EVALSMITH_RENJU; centre++) {
        evalsmith_lane *lanes = evalsmith_by_line[EVALSMITH_RENJU * view][centre * EVALSMITH_PAIRS + pair];
        evalsmith_add_row(lanes, EVALSMITH_FIRST_LINE + centre * EVALSMITH_PAIRS + pair, 0);
        evalsmith_add_row(lanes, EVALSMITH_FIRST_SHAPE + 256 * centre + shapes, 0);
    }
}

static inline void evalsmith_prepare(void) {
    static int is_ready;
    if (is_ready) return;
    evalsmith_prepare_rows();
    for (int view = 0; view < 2; view++)
        for (int high = 0, pair = 0; high < EVALSMITH_ARMS; high++)
            for (int low = 0; low <= high; low++) evalsmith_prepare_pair(view, pair++, high, low);
    for (int crowds = 1; crowds < EVALSMITH_CROWDS * EVALSMITH_CROWDS; crowds++)
        evalsmith_add_row(evalsmith_by_crowds[crowds], EVALSMITH_FIRST_CROWD + crowds, 0);
    is_ready = 1;
}

/* Gives a point the sum of its seven rows, and its district the difference. */
static inline void evalsmith_replace_portable(evalsmith_lane *point, evalsmith_lane *district, const evalsmith_lane *const *rows) {
    for (int i = 0; i < EVALSMITH_LANES; i++) {
        evalsmith_lane sum = (evalsmith_lane)(rows[0][i] + rows[1][i] + rows[2][i] + rows[3][i] + rows[4][i] + rows[5][i] + rows[6][i]);
        if (sum < evalsmith_floors[i]) sum = evalsmith_floors[i];
        district[i] = (evalsmith_lane)(district[i] + sum - point[i]);
        point[i] = sum;
    }
}

/* Adds up the districts and the row of the threats. What they have beyond the threshold follows that. */
static inline void evalsmith_add_up_portable(evalsmith_lane *out, const evalsmith_accumulator *sums, const evalsmith_lane *threats) {
    for (int i = 0; i < EVALSMITH_LANES; i++) {
        out[i] = threats[i] > evalsmith_floors[i] ? threats[i] : evalsmith_floors[i];
        for (int district = 0; district < 9; district++) out[i] = (evalsmith_lane)(out[i] + sums->districts[district][i]);
    }
    for (int i = 0; i < EVALSMITH_DISTRICT_LANES; i++) {
        int total = 0;
        for (int district = 0; district < 9; district++) {
            int excess = sums->districts[district][EVALSMITH_FIRST_DISTRICT_LANE + i] - EVALSMITH_DISTRICT_THRESHOLD;
            total += excess > 0 ? excess : 0;
        }
        out[EVALSMITH_LANES + i] = (evalsmith_lane)total;
    }
}

#if defined(EVALSMITH_AVX2) && EVALSMITH_IS_NET
EVALSMITH_AVX2 static inline void evalsmith_replace_avx2(int16_t *point, int16_t *district, const int16_t *const *rows) {
    EVALSMITH_UNROLL(4)
    for (int i = 0; i < EVALSMITH_LANES; i += 16) {
        __m256i codes = _mm256_add_epi16(EVALSMITH_LOAD(rows[0] + i), EVALSMITH_LOAD(rows[1] + i));
        __m256i straight = _mm256_add_epi16(EVALSMITH_LOAD(rows[2] + i), EVALSMITH_LOAD(rows[3] + i));
        __m256i diagonal = _mm256_add_epi16(EVALSMITH_LOAD(rows[4] + i), EVALSMITH_LOAD(rows[5] + i));
        __m256i sum = _mm256_add_epi16(_mm256_add_epi16(codes, EVALSMITH_LOAD(rows[6] + i)), _mm256_add_epi16(straight, diagonal));
        sum = _mm256_max_epi16(sum, EVALSMITH_LOAD(evalsmith_floors + i));
        EVALSMITH_STORE(district + i, _mm256_add_epi16(EVALSMITH_LOAD(district + i), _mm256_sub_epi16(sum, EVALSMITH_LOAD(point + i))));
        EVALSMITH_STORE(point + i, sum);
    }
}

EVALSMITH_AVX2 static inline void evalsmith_add_up_avx2(int16_t *out, const evalsmith_accumulator *sums, const int16_t *threats) {
    const __m256i threshold = _mm256_set1_epi16(EVALSMITH_DISTRICT_THRESHOLD);
    for (int i = 0; i < EVALSMITH_LANES; i += 16) {
        __m256i total = _mm256_max_epi16(EVALSMITH_LOAD(evalsmith_floors + i), EVALSMITH_LOAD(threats + i));
        for (int district = 0; district < 9; district++) total = _mm256_add_epi16(total, EVALSMITH_LOAD(sums->districts[district] + i));
        EVALSMITH_STORE(out + i, total);
    }
    for (int i = 0; i < EVALSMITH_DISTRICT_LANES; i += 16) {
        __m256i total = _mm256_setzero_si256();
        for (int district = 0; district < 9; district++)
            total = _mm256_add_epi16(total, _mm256_subs_epu16(EVALSMITH_LOAD(sums->districts[district] + EVALSMITH_FIRST_DISTRICT_LANE + i), threshold));
        EVALSMITH_STORE(out + EVALSMITH_LANES + i, total);
    }
}
#else
#define evalsmith_replace_avx2 evalsmith_replace_portable
#define evalsmith_add_up_avx2 evalsmith_add_up_portable
#endif

static inline int evalsmith_pair_at(const evalsmith_board *board, int cell, int direction) {
    unsigned window = (unsigned)evalsmith_window(board, cell, direction, 4);
    return evalsmith_pairs[board->mover][(window & 0xff) | (window >> 2 & 0xff00)];
}

static inline void evalsmith_sum_point(evalsmith_accumulator *sums, const evalsmith_board *board, int x, int y) {
    int view = board->mover, cell = (y + EVALSMITH_WALL) * EVALSMITH_PITCH + x + EVALSMITH_WALL;
    int centre = evalsmith_seen_by(view, evalsmith_content(board, cell));
    evalsmith_lane(*lines)[EVALSMITH_LANES] = evalsmith_by_line[EVALSMITH_RENJU * view] + centre * EVALSMITH_PAIRS;
    const evalsmith_lane *rows[7];
    rows[0] = evalsmith_by_row[EVALSMITH_WHITE * view][board->cells[cell].codes[view]];
    rows[1] = evalsmith_by_row[EVALSMITH_WHITE * view][EVALSMITH_SIDE + board->cells[cell].codes[!view]];
    rows[2] = lines[evalsmith_pair_at(board, cell, 0)];
    rows[3] = lines[evalsmith_pair_at(board, cell, 1)];
    rows[4] = lines[evalsmith_pair_at(board, cell, 2)];
    rows[5] = lines[evalsmith_pair_at(board, cell, 3)];
    rows[6] = evalsmith_by_crowds[evalsmith_crowds(board, cell)];
    EVALSMITH_KERNEL(evalsmith_replace, (sums->points[y * EVALSMITH_SIZE + x], sums->districts[evalsmith_parts[cell]], rows));
}

/* The mover's score, or with a `context` the policy head's view. First the points around the stones that have come
 * or gone since the last call are summed afresh: those in line with one, and those that it crowds. */
static inline int evalsmith_estimate(const evalsmith_board *board, evalsmith_accumulator *sums, int16_t *context) {
    static const uint32_t star[6] = {EVALSMITH_REACH == 5 ? 0x7ff : 0x3fe, 0x0f8, 0x0f8, 0x124, 0x222, EVALSMITH_REACH == 5 ? 0x421 : 0};
    uint32_t stale[EVALSMITH_SIZE + 2 * EVALSMITH_WALL] = {0};
    evalsmith_lane total[EVALSMITH_LANES + EVALSMITH_DISTRICT_LANES];
    for (int y = 0; y < EVALSMITH_SIZE; y++) {
        uint64_t row = board->lines[0][y + EVALSMITH_WALL] >> 2 * EVALSMITH_WALL & (((uint64_t)1 << 2 * EVALSMITH_SIZE) - 1);
        for (uint64_t changed = row ^ sums->rows[y]; changed; changed &= changed - 1) {
            int x = evalsmith_lowest(changed) / 2;
            for (int dy = 0; dy <= EVALSMITH_REACH; dy++) {
                stale[y + EVALSMITH_WALL - dy] |= star[dy] << x;
                stale[y + EVALSMITH_WALL + dy] |= star[dy] << x;
            }
        }
        sums->rows[y] = row;
    }
    for (int y = 0; y < EVALSMITH_SIZE; y++)
        for (uint32_t points = stale[y + EVALSMITH_WALL] >> EVALSMITH_WALL & (((uint32_t)1 << EVALSMITH_SIZE) - 1); points; points &= points - 1)
            evalsmith_sum_point(sums, board, evalsmith_lowest(points), y);
    EVALSMITH_KERNEL(evalsmith_add_up, (total, sums, evalsmith_threat_row(board)));
    return evalsmith_score_of(board, total, context);
}

static inline int evalsmith_estimate_afresh(const evalsmith_board *board) {
    evalsmith_accumulator sums;
    memset(&sums, 0, sizeof sums);
    return evalsmith_estimate(board, &sums, NULL);
}
