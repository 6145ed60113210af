/* Whether two cells can be in one five. */
static inline int evalsmith_in_line(int one, int other) {
    int dx = abs(one % EVALSMITH_PITCH - other % EVALSMITH_PITCH), dy = abs(one / EVALSMITH_PITCH - other / EVALSMITH_PITCH);
    return dx <= 4 && dy <= 4 && (dx == 0 || dy == 0 || dx == dy);
}

static inline int evalsmith_is_threatened(const evalsmith_board *board) {
    return evalsmith_count(board, !board->mover, EVALSMITH_MAKES_OPEN_FOUR) > 0;
}

/* Every move that may stop or delay an open four. Where one stops it, the opponent could make a four now. */
static inline int evalsmith_list_defences(const evalsmith_board *board, int *cells) {
    int own = board->mover, dangers[4] = {0}, count = 0;
    int found = evalsmith_list_threats(board, !own, EVALSMITH_MAKES_FOUR, cells), dangerous = 0;
    for (int i = 0; i < found; i++)
        if (board->threats[!own][cells[i]] >= EVALSMITH_MAKES_OPEN_FOUR) dangers[dangerous++ % 4] = cells[i];
    for (int i = 0; i < found; i++) {
        int stops = board->threats[own][cells[i]] < EVALSMITH_MAKES_FOUR;
        for (int danger = 0; danger < dangerous && danger < 4; danger++) stops &= evalsmith_in_line(cells[i], dangers[danger]);
        if (stops) cells[count++] = cells[i];
    }
    count += evalsmith_list_threats(board, own, EVALSMITH_MAKES_FOUR, cells + count);
    if (!count) cells[count++] = dangers[0];
    return count;
}

/* The empty cells within two steps of a stone, or three along a line. */
static inline int evalsmith_list_near(const evalsmith_board *board, int *cells) {
    const uint32_t on_board = (((uint32_t)1 << EVALSMITH_SIZE) - 1) << EVALSMITH_WALL;
    int count = 0;
    for (int y = EVALSMITH_WALL; y < EVALSMITH_WALL + EVALSMITH_SIZE; y++) {
        const uint32_t *rows = board->taken + y;
        uint32_t inner = rows[-2] | rows[-1] | rows[0] | rows[1] | rows[2], outer = rows[-3] | rows[3], ends = outer | rows[0];
        uint32_t points = inner | inner << 1 | inner >> 1 | inner << 2 | inner >> 2 | outer | ends << 3 | ends >> 3;
        for (points &= on_board & ~rows[0]; points; points &= points - 1) cells[count++] = y * EVALSMITH_PITCH + evalsmith_lowest(points);
    }
    return count;
}

/* The cells worth a search. If there is none, all are fouls and Black has lost. */
static inline int evalsmith_list_choices(evalsmith_board *board, int *cells) {
    int own = board->mover, kept = 0;
    int count = evalsmith_list_threats(board, own, EVALSMITH_MAKES_FIVE, cells);
    if (!count) count = evalsmith_list_threats(board, !own, EVALSMITH_MAKES_FIVE, cells);
    if (!count) count = evalsmith_list_threats(board, own, EVALSMITH_MAKES_OPEN_FOUR, cells);
    if (count) cells[0] = cells[count - 1], count = 1;
    else if (evalsmith_is_threatened(board)) count = evalsmith_list_defences(board, cells);
    else if (board->stones) count = evalsmith_list_near(board, cells);
    else cells[count++] = (EVALSMITH_WALL + EVALSMITH_SIZE / 2) * (EVALSMITH_PITCH + 1);
    if (!EVALSMITH_RENJU) return count;
    for (int i = 0; i < count; i++)
        if (!evalsmith_is_foul(board, cells[i])) cells[kept++] = cells[i];
    return kept;
}

/* How many stones are near a cell: the mover's times EVALSMITH_CROWDS, plus the opponent's. */
#define EVALSMITH_CROWDS 12
static inline int evalsmith_crowds(const evalsmith_board *board, int cell) {
    int mine = board->crowding[board->mover][cell], theirs = board->crowding[!board->mover][cell];
    return EVALSMITH_CROWDS * (mine < EVALSMITH_CROWDS ? mine : EVALSMITH_CROWDS - 1) + (theirs < EVALSMITH_CROWDS ? theirs : EVALSMITH_CROWDS - 1);
}

/* A move has a row for what it makes, for what it takes away, and for the stones around it. */
static inline int evalsmith_rank_cell(const evalsmith_board *board, const int16_t *context, int cell) {
    int first = evalsmith_is_threatened(board) * (2 * EVALSMITH_CODES + EVALSMITH_CROWDS * EVALSMITH_CROWDS), own = board->mover;
    const uint16_t *codes = board->cells[cell].codes;
    return evalsmith_logit(context, first + codes[own], first + EVALSMITH_CODES + codes[!own], first + 2 * EVALSMITH_CODES + evalsmith_crowds(board, cell));
}
