/* The rows of the codes and the threats. Tables have one number for each, and a net a vector. */
#if EVALSMITH_IS_NET
typedef int16_t evalsmith_lane;
#define EVALSMITH_LANES EVALSMITH_WIDTH
#else
typedef int32_t evalsmith_lane;
#define EVALSMITH_LANES 1
#endif
/* One side's rows: a code for each empty point, and then for each stone. Those of the threats follow both sides'. */
#define EVALSMITH_SIDE (2 * EVALSMITH_CODES)
#define EVALSMITH_PLAIN_ROWS (2 * EVALSMITH_SIDE + 4096)

#ifdef __GNUC__
#define EVALSMITH_ALIGNED __attribute__((aligned(64)))
#else
#define EVALSMITH_ALIGNED
#endif

/* Each row's weights, with 0 for those that do not count. With the term `white`, White has its own. */
static evalsmith_lane evalsmith_by_row[1 + EVALSMITH_WHITE][EVALSMITH_PLAIN_ROWS][EVALSMITH_LANES] EVALSMITH_ALIGNED;
/* The least that a region adds to each lane. */
static evalsmith_lane evalsmith_floors[EVALSMITH_LANES];
/* Which of the 3 by 3 parts of the board each cell is in, if the model has those. */
static uint8_t evalsmith_parts[EVALSMITH_CELLS];

static inline void evalsmith_add_row(evalsmith_lane *lanes, int row, int view) {
    for (int copy = 0; copy <= EVALSMITH_WHITE * view; copy++) {
#if EVALSMITH_IS_NET
        int8_t embedding[EVALSMITH_WIDTH];
        evalsmith_embedding(0, copy * EVALSMITH_PLAIN_ROWS + row, embedding);
        for (int i = 0; i < EVALSMITH_LANES; i++) lanes[i] = (int16_t)(lanes[i] + embedding[i]);
#else
        lanes[0] += evalsmith_weights[copy * EVALSMITH_PLAIN_ROWS + row] * (128 / EVALSMITH_STEPS);
#endif
    }
}

static inline void evalsmith_prepare_rows(void) {
    /* The codes below this are of points far from all stones. */
    const int lonely = 15;
    evalsmith_load();
    evalsmith_make_shape_tables();
    for (int view = 0; view <= EVALSMITH_WHITE; view++)
        for (int row = 0; row < EVALSMITH_PLAIN_ROWS; row++) {
            int code = row % EVALSMITH_SIDE, is_used = EVALSMITH_POINTS && code >= lonely;
            if (code >= EVALSMITH_CODES) is_used = EVALSMITH_STONES;
            if (row >= 2 * EVALSMITH_SIDE) is_used = EVALSMITH_THREATS;
            if (is_used) evalsmith_add_row(evalsmith_by_row[view][row], row, view);
        }
    for (int point = 0; point < EVALSMITH_POINT_COUNT * (EVALSMITH_REGIONS | EVALSMITH_LINES); point++) {
        int column = (6 * (point % EVALSMITH_SIZE) + 3) / (2 * EVALSMITH_SIZE), row = (6 * (point / EVALSMITH_SIZE) + 3) / (2 * EVALSMITH_SIZE);
        evalsmith_parts[evalsmith_cell_of(point)] = (uint8_t)(3 * row + column);
    }
    for (int i = 0; i < EVALSMITH_LANES; i++) {
#if EVALSMITH_IS_NET
        evalsmith_floors[i] = evalsmith_is_pooled(i) ? 0 : -32768;
#else
        evalsmith_floors[i] = -2147483647;
#endif
    }
}

/* A bit for each kind of threat at hand: three, three and more, four, fork, open four and five. */
static inline int evalsmith_at_hand(uint64_t counts) {
    return ((counts & 0xff) != 0) | ((counts & 0xff00) != 0) << 1 | ((counts & 0xffff000000) != 0) << 2
        | ((counts & 0xff0000ff0000) != 0) << 3 | ((counts & 0xff000000000000) != 0) << 4 | (counts >> 56 != 0) << 5;
}

static inline const evalsmith_lane *evalsmith_threat_row(const evalsmith_board *board) {
    int own = board->mover;
    return evalsmith_by_row[EVALSMITH_WHITE * own][2 * EVALSMITH_SIDE + evalsmith_at_hand(board->counts[own]) + 64 * evalsmith_at_hand(board->counts[!own])];
}

/* The mover's score by the total of all rows; or with a `context`, the policy head's view. */
static inline int evalsmith_score_of(const evalsmith_board *board, const evalsmith_lane *total, int16_t *context) {
#if EVALSMITH_IS_NET
    int64_t score = evalsmith_layers(total, 0, board->stones, context);
#else
    int64_t score = total[0];
    (void)board, (void)context;
#endif
    return (int)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score);
}
