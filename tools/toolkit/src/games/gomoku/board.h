/* The board has walls around it, so that no line needs a range check. A cell is a place in it. Black is colour 0. */
#define EVALSMITH_PITCH 32
#define EVALSMITH_WALL 5
#define EVALSMITH_CELLS (EVALSMITH_PITCH * EVALSMITH_PITCH)
#define EVALSMITH_POINT_COUNT (EVALSMITH_SIZE * EVALSMITH_SIZE)

static const int evalsmith_steps[4] = {1, EVALSMITH_PITCH, EVALSMITH_PITCH + 1, 1 - EVALSMITH_PITCH};

static inline int evalsmith_cell_of(int point) {
    return ((unsigned)point / EVALSMITH_SIZE + EVALSMITH_WALL) * EVALSMITH_PITCH + (unsigned)point % EVALSMITH_SIZE + EVALSMITH_WALL;
}

static inline int evalsmith_point_of(int cell) {
    return ((unsigned)cell / EVALSMITH_PITCH - EVALSMITH_WALL) * EVALSMITH_SIZE + (unsigned)cell % EVALSMITH_PITCH - EVALSMITH_WALL;
}

static inline int evalsmith_lowest(uint64_t bits) {
#ifdef __GNUC__
    return __builtin_ctzll(bits);
#else
    int bit = 0;
    while (!(bits >> bit & 1)) bit++;
    return bit;
#endif
}

/* For each colour, the four line shapes of a stone here, and their code. A stone's code is EVALSMITH_CODES higher. */
typedef struct {
    uint16_t lines[2], codes[2];
} evalsmith_cell;

/* A cell as it was before a move, and its codes after it. */
typedef struct {
    evalsmith_cell was;
    uint16_t codes[2], cell;
    uint8_t threats[2];
} evalsmith_change;

typedef struct {
    /* Each line in each direction, with two bits a cell: Black's and White's. The wall has both. */
    uint64_t lines[4][2 * EVALSMITH_PITCH];
    evalsmith_cell cells[EVALSMITH_CELLS];
    /* For each colour: the threat of a stone on each empty point, and how many of its stones are near. */
    uint8_t threats[2][EVALSMITH_CELLS], crowding[2][EVALSMITH_CELLS];
    /* For each colour, how many points have each threat, a byte a threat. */
    uint64_t counts[2], hash;
    /* A bit for each stone, by row. */
    uint32_t taken[EVALSMITH_PITCH];
    /* The winner is a colour, or -1. */
    int stones, mover, winner;
} evalsmith_board;

static inline int evalsmith_line_of(unsigned cell, int direction) {
    int x = cell % EVALSMITH_PITCH, y = cell / EVALSMITH_PITCH;
    return direction == 0 ? y : direction == 1 ? x : direction == 2 ? x + EVALSMITH_PITCH - 1 - y : x + y;
}

static inline int evalsmith_place_of(unsigned cell, int direction) {
    return direction == 1 ? cell / EVALSMITH_PITCH : cell % EVALSMITH_PITCH;
}

static inline void evalsmith_toggle_lines(evalsmith_board *board, int cell, uint64_t bits) {
    board->lines[0][evalsmith_line_of(cell, 0)] ^= bits << 2 * evalsmith_place_of(cell, 0);
    board->lines[1][evalsmith_line_of(cell, 1)] ^= bits << 2 * evalsmith_place_of(cell, 1);
    board->lines[2][evalsmith_line_of(cell, 2)] ^= bits << 2 * evalsmith_place_of(cell, 2);
    board->lines[3][evalsmith_line_of(cell, 3)] ^= bits << 2 * evalsmith_place_of(cell, 3);
}

/* 0 for an empty point, 1 for Black, 2 for White and 3 for the wall. */
static inline int evalsmith_content(const evalsmith_board *board, unsigned cell) {
    return board->lines[0][cell / EVALSMITH_PITCH] >> 2 * (cell % EVALSMITH_PITCH) & 3;
}

/* Adds a stone if `sign` is 1, or removes it if that is -1, in all but the shapes. */
static inline void evalsmith_toggle(evalsmith_board *board, int color, int cell, int sign) {
    static const uint8_t crowds[5][8] = {{1, 1, 1, 1, 1}, {1, 2, 2, 2, 1}, {1, 2, 0, 2, 1}, {1, 2, 2, 2, 1}, {1, 1, 1, 1, 1}};
    evalsmith_toggle_lines(board, cell, 1 + color);
    board->taken[(unsigned)cell / EVALSMITH_PITCH] ^= (uint32_t)1 << (unsigned)cell % EVALSMITH_PITCH;
    board->hash ^= evalsmith_scramble(color * EVALSMITH_CELLS + cell);
    board->stones += sign;
    for (int row = 0; row < 5; row++) {
        uint8_t *near_by = board->crowding[color] + cell + (row - 2) * EVALSMITH_PITCH - 2;
        uint64_t bytes, crowd;
        memcpy(&bytes, near_by, 8);
        memcpy(&crowd, crowds[row], 8);
        bytes += crowd * (uint64_t)(int64_t)sign;
        memcpy(near_by, &bytes, 8);
    }
}

/* A line, turned so that it begins so many cells before this one. What wraps around is seen only by the wall. */
static inline uint64_t evalsmith_window(const evalsmith_board *board, int cell, int direction, int before) {
    uint64_t line = board->lines[direction][evalsmith_line_of(cell, direction)];
    int bits = 2 * (evalsmith_place_of(cell, direction) - before) & 63;
    return line >> bits | line << (-bits & 63);
}

/* Black's line shape, plus 65536 times White's, of the cell that is EVALSMITH_REACH cells into a window. */
static inline uint32_t evalsmith_shapes_in(uint64_t window) {
    const uint64_t half = (1 << 2 * EVALSMITH_REACH) - 1;
    uint32_t both = evalsmith_line_table[(window & half) | (window >> 2 & half << 2 * EVALSMITH_REACH)];
    return (both | both << 12) & 0xf000f;
}

static inline void evalsmith_read_color(evalsmith_board *board, int cell, int content, int color, unsigned lines) {
    static const uint64_t counted[9] = {0, 1, 1 << 8, 1 << 16, 1 << 24, 1ull << 32, 1ull << 40, 1ull << 48, 1ull << 56};
    int entry = evalsmith_point_table[color][lines];
    int is_empty = content == 0, is_own = EVALSMITH_STONES && content == 1 + color;
    int threat = entry >> 12 & -is_empty;
    board->cells[cell].lines[color] = (uint16_t)lines;
    board->cells[cell].codes[color] = (uint16_t)((entry & 4095 & -(is_empty | is_own)) + (EVALSMITH_CODES & -is_own));
    board->counts[color] += counted[threat] - counted[board->threats[color][cell]];
    board->threats[color][cell] = (uint8_t)threat;
}

/* Gives a cell these line shapes, with White's in the upper half, and the codes and threats that follow. */
static inline void evalsmith_read_cell(evalsmith_board *board, int cell, uint32_t lines) {
    int content = evalsmith_content(board, cell);
    evalsmith_read_color(board, cell, content, 0, lines & 65535);
    evalsmith_read_color(board, cell, content, 1, lines >> 16);
}

static inline uint32_t evalsmith_lines_at(const evalsmith_board *board, int cell) {
    return board->cells[cell].lines[0] | (uint32_t)board->cells[cell].lines[1] << 16;
}

static inline void evalsmith_set_board(evalsmith_board *board, const int *points, int mover) {
    memset(board, 0, sizeof *board);
    memset(board->lines, 255, sizeof board->lines);
    board->mover = mover != 1;
    board->winner = -1;
    for (int point = 0; point < EVALSMITH_POINT_COUNT; point++) {
        evalsmith_toggle_lines(board, evalsmith_cell_of(point), 3);
        if (points[point]) evalsmith_toggle(board, points[point] != 1, evalsmith_cell_of(point), 1);
    }
    for (int point = 0; point < EVALSMITH_POINT_COUNT; point++) {
        int cell = evalsmith_cell_of(point), color = points[point] != 1;
        uint32_t lines = evalsmith_shapes_in(evalsmith_window(board, cell, 0, EVALSMITH_REACH));
        lines |= evalsmith_shapes_in(evalsmith_window(board, cell, 1, EVALSMITH_REACH)) << 4;
        lines |= evalsmith_shapes_in(evalsmith_window(board, cell, 2, EVALSMITH_REACH)) << 8;
        lines |= evalsmith_shapes_in(evalsmith_window(board, cell, 3, EVALSMITH_REACH)) << 12;
        evalsmith_read_cell(board, cell, lines);
        if (!points[point] || evalsmith_point_table[color][lines >> 16 * color & 65535] >> 12 != EVALSMITH_MAKES_FIVE) continue;
        if (board->winner < 0 || color != board->mover) board->winner = color;
    }
}

/* Lists the cells on one line through a new stone whose shapes change. Which do cannot be predicted, so it has no branch. */
static inline int evalsmith_follow_line(const evalsmith_board *board, int cell, int direction, int *cells, uint32_t *lines, int count) {
    uint64_t window = evalsmith_window(board, cell, direction, 2 * EVALSMITH_REACH);
    uint64_t followed = ~(EVALSMITH_STONES ? window & window >> 1 : window | window >> 1) >> 2 * EVALSMITH_REACH;
#if defined(__GNUC__) && __GNUC__ >= 8
#pragma GCC unroll 10
#endif
    for (int index = 0; index < 2 * EVALSMITH_REACH; index++) {
        int step = index + (index >= EVALSMITH_REACH);
        int other = cell + (step - EVALSMITH_REACH) * evalsmith_steps[direction];
        uint32_t was = evalsmith_lines_at(board, other);
        uint32_t differing = (evalsmith_shapes_in(window >> 2 * step) << 4 * direction ^ was) & (uint32_t)0xf000f << 4 * direction;
        cells[count] = other;
        lines[count] = was ^ differing;
        count += (differing != 0) & (int)(followed >> 2 * step);
    }
    return count;
}

#define EVALSMITH_MOST_CHANGES (8 * EVALSMITH_REACH + 1)

/* Puts the mover's stone on an empty cell. Returns the number of changes that it writes. */
static inline int evalsmith_place_portable(evalsmith_board *board, int cell, evalsmith_change *changes) {
    int cells[EVALSMITH_MOST_CHANGES], count = 1;
    uint32_t lines[EVALSMITH_MOST_CHANGES];
    evalsmith_toggle(board, board->mover, cell, 1);
    cells[0] = cell;
    lines[0] = evalsmith_lines_at(board, cell);
    count = evalsmith_follow_line(board, cell, 0, cells, lines, count);
    count = evalsmith_follow_line(board, cell, 1, cells, lines, count);
    count = evalsmith_follow_line(board, cell, 2, cells, lines, count);
    count = evalsmith_follow_line(board, cell, 3, cells, lines, count);
    for (int i = 0; i < count; i++) {
        int other = cells[i];
        changes[i].cell = (uint16_t)other;
        changes[i].was = board->cells[other];
        changes[i].threats[0] = board->threats[0][other];
        changes[i].threats[1] = board->threats[1][other];
        evalsmith_read_cell(board, other, lines[i]);
        changes[i].codes[0] = board->cells[other].codes[0];
        changes[i].codes[1] = board->cells[other].codes[1];
    }
    return count;
}
EVALSMITH_CLONE(int, evalsmith_place, (evalsmith_board *board, int cell, evalsmith_change *changes), (board, cell, changes))

/* The number of points on which a colour makes just this threat. */
static inline int evalsmith_count(const evalsmith_board *board, int color, int threat) {
    return board->counts[color] >> 8 * (threat - 1) & 255;
}

/* Lists the cells on which a colour makes this threat or a stronger one, and returns their number. */
static inline int evalsmith_list_threats(const evalsmith_board *board, int color, int least, int *cells) {
    const uint64_t bytes = 0x0101010101010101;
    int count = 0;
    if (!(board->counts[color] >> 8 * (least - 1))) return 0;
    for (int y = EVALSMITH_WALL; y < EVALSMITH_WALL + EVALSMITH_SIZE; y++)
        for (int x = EVALSMITH_WALL; x < EVALSMITH_WALL + EVALSMITH_SIZE; x += 8) {
            uint64_t eight;
            memcpy(&eight, board->threats[color] + y * EVALSMITH_PITCH + x, 8);
            /* A byte's top bit is set if it is at least `least`. */
            for (eight = (eight + bytes * (128 - least)) & bytes << 7; eight; eight &= eight - 1)
                cells[count++] = y * EVALSMITH_PITCH + x + evalsmith_lowest(eight) / 8;
        }
    return count;
}
