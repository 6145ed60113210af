/* For a compiler without wide enough bitboards: the evaluation alone, square by square. */
#define EVALSMITH_CELLS (EVALSMITH_SIZE * EVALSMITH_SIZE)
/* The distance of a square that cannot be reached. */
#define EVALSMITH_FAR 200

/* The square one step away in one of eight directions if it is empty, and otherwise -1. */
static inline int evalsmith_step(const int *board, int square, int direction) {
    int way = direction + (direction > 3), x = square % EVALSMITH_SIZE + way % 3 - 1, y = square / EVALSMITH_SIZE + way / 3 - 1;
    return x < 0 || y < 0 || x >= EVALSMITH_SIZE || y >= EVALSMITH_SIZE || board[y * EVALSMITH_SIZE + x] ? -1 : y * EVALSMITH_SIZE + x;
}

/* The fewest moves, of at most `longest` steps each, in which `color` reaches each square. */
static inline void evalsmith_distances(const int *board, int color, int longest, int *distances) {
    int queue[EVALSMITH_CELLS], count = 0;
    for (int square = 0; square < EVALSMITH_CELLS; square++) {
        distances[square] = board[square] == color ? 0 : EVALSMITH_FAR;
        if (board[square] == color) queue[count++] = square;
    }
    for (int next = 0; next < count; next++)
        for (int direction = 0; direction < 8; direction++)
            for (int steps = 0, to = queue[next]; steps < longest && (to = evalsmith_step(board, to, direction)) >= 0; steps++)
                if (distances[to] == EVALSMITH_FAR) distances[queue[count++] = to] = distances[queue[next]] + 1;
}

/* The terms of one side's amazons. Adds their own rows, and returns their mobility and confinement. */
static inline void evalsmith_add_amazons(evalsmith_sums *sums, const int *board, int color, int side, const int *other_reach, int *totals) {
    static const int shares[9] = {128, 64, 43, 32, 26, 21, 18, 16, 14};
    static const int by_moves[19] = {0, 0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7};
    /* A bit for each length of slide that ends on or beside a square. */
    int rings[EVALSMITH_CELLS] = {0};
    totals[0] = totals[1] = 0;
    for (int square = 0; square < EVALSMITH_CELLS; square++) {
        int moves = 0, liberties = 0, is_active = 0, room = 0, x = square % EVALSMITH_SIZE, y = square / EVALSMITH_SIZE;
        if (board[square] != color) continue;
        for (int direction = 0; direction < 8; direction++)
            for (int steps = 1, to = square; (to = evalsmith_step(board, to, direction)) >= 0; steps++) {
                moves++, liberties += steps == 1, is_active |= other_reach[to] < EVALSMITH_FAR;
                rings[to] |= 1 << steps;
                for (int way = 0, beside; way < 8; way++)
                    if ((beside = evalsmith_step(board, to, way)) >= 0) rings[beside] |= 1 << steps, room += 2520 / steps;
            }
        totals[1] += 128 * 100 * 2520 / (10 * 2520 + room);
        x = evalsmith_least(x, EVALSMITH_SIZE - 1 - x), y = evalsmith_least(y, EVALSMITH_SIZE - 1 - y);
        if (EVALSMITH_AMAZONS) evalsmith_add(sums, 30 + 96 * side + 48 * is_active + 8 * evalsmith_least(liberties, 5) + by_moves[evalsmith_least(moves, 18)], 1024);
        if (EVALSMITH_SQUARES) evalsmith_add(sums, 222 + 15 * side + (x > y ? x * (x + 1) / 2 + y : y * (y + 1) / 2 + x), 1024);
    }
    for (int square = 0; square < EVALSMITH_CELLS; square++)
        for (int steps = 1; rings[square] >> steps; steps++) totals[0] += (rings[square] >> steps & 1) * shares[steps - 1];
}

/* Whether `square` is an empty neighbour of `amazon`, or beside one. */
static inline int evalsmith_is_near(const int *board, int amazon, int square) {
    for (int direction = 0, liberty; direction < 8; direction++)
        if ((liberty = evalsmith_step(board, amazon, direction)) >= 0 && abs(liberty % EVALSMITH_SIZE - square % EVALSMITH_SIZE) < 2
            && abs(liberty / EVALSMITH_SIZE - square / EVALSMITH_SIZE) < 2) return 1;
    return 0;
}

/* What each of a side's amazons does: at the front, at home, and in raids. */
static inline void evalsmith_add_roles(evalsmith_sums *sums, const int *board, int color, int side, int (*queen)[EVALSMITH_CELLS], int (*king)[EVALSMITH_CELLS]) {
    /* Each amazon's own distances, and how many amazons reach a square in one move and in two. */
    int amazons[4], own[4][EVALSMITH_CELLS], in_one[EVALSMITH_CELLS] = {0}, in_two[EVALSMITH_CELLS] = {0}, count = 0;
    for (int amazon = 0; amazon < EVALSMITH_CELLS && count < 4; amazon++) {
        int alone[EVALSMITH_CELLS];
        if (board[amazon] != color) continue;
        for (int square = 0; square < EVALSMITH_CELLS; square++) alone[square] = square == amazon ? color : board[square] ? 2 : 0;
        evalsmith_distances(alone, color, EVALSMITH_SIZE, own[count]);
        for (int square = 0; square < EVALSMITH_CELLS; square++) in_one[square] += own[count][square] == 1, in_two[square] += own[count][square] <= 2;
        amazons[count++] = amazon;
    }
    for (int i = 0; i < count; i++) {
        int front[4] = {0}, home[4] = {0}, raid[4] = {0};
        for (int square = 0; square < EVALSMITH_CELLS; square++) {
            int is_near = evalsmith_is_near(board, amazons[i], square), is_reached = own[i][square] == 1;
            int is_alone = own[i][square] <= 2 && in_two[square] == 1, lead = king[!side][square] - king[side][square];
            int enemy = queen[!side][square], is_contested = enemy < EVALSMITH_FAR && queen[side][square] < EVALSMITH_FAR;
            int is_beside = abs(square % EVALSMITH_SIZE - amazons[i] % EVALSMITH_SIZE) < 2 && abs(square / EVALSMITH_SIZE - amazons[i] / EVALSMITH_SIZE) < 2;
            front[3] += is_near && board[square] == -color;
            raid[3] += is_near && board[square] == color && square != amazons[i];
            if (board[square]) continue;
            front[0] += is_alone && is_contested, front[1] += is_reached && enemy == 1, front[2] += is_near && is_contested && lead > 0;
            home[0] += own[i][square] <= 2, home[1] += is_alone && queen[side][square] < enemy;
            home[2] += is_reached && enemy > 2, home[3] += is_beside && enemy > 1;
            raid[0] += is_reached && lead < 0, raid[1] += is_alone && lead < -1, raid[2] += is_reached && in_one[square] == 1;
        }
        evalsmith_add_role(sums, side, 0, front[0], front[1], front[2], front[3]);
        evalsmith_add_role(sums, side, 1, home[0] / 3, home[1], home[2], home[3]);
        evalsmith_add_role(sums, side, 2, raid[0], raid[1], raid[2], raid[3]);
    }
}

static inline float evalsmith_evaluate(const int *board, int mover) {
    static int is_ready;
    const int terms[30] = {
        EVALSMITH_MOVER, EVALSMITH_QUEEN, EVALSMITH_KING, EVALSMITH_QUEEN_CLOSENESS, EVALSMITH_KING_CLOSENESS,
        EVALSMITH_MOBILITY, EVALSMITH_TIES, EVALSMITH_TIES, EVALSMITH_CONFINEMENT};
    /* The values of the first rows. A square counts 128. */
    int values[30] = {1024}, queen[2][EVALSMITH_CELLS], king[2][EVALSMITH_CELLS], totals[2][2], arrows = 0, can_move = 0;
    unsigned char states[EVALSMITH_CELLS];
    int64_t score;
    evalsmith_sums sums;
    if (!is_ready) evalsmith_load(), is_ready = 1;
    for (int side = 0; side < 2; side++) {
        evalsmith_distances(board, side ? -mover : mover, EVALSMITH_SIZE, queen[side]);
        evalsmith_distances(board, side ? -mover : mover, 1, king[side]);
    }
    for (int square = 0; square < EVALSMITH_CELLS; square++) {
        int q[2], k[2], band[2];
        arrows += board[square] == 2;
        states[square] = (unsigned char)((board[square] == mover) + 2 * (board[square] == -mover));
        if (board[square]) continue;
        for (int side = 0; side < 2; side++) {
            q[side] = queen[side][square], k[side] = king[side][square];
            band[side] = q[side] == EVALSMITH_FAR ? 3 : evalsmith_least(q[side], 3) - 1;
        }
        if (band[0] == 3 && band[1] == 3) continue;
        states[square] = (unsigned char)(4 * (q[0] <= q[1]) + 8 * (q[1] <= q[0]) + (band[0] < 3 && band[1] < 3) * ((k[0] <= k[1]) + 2 * (k[1] <= k[0])));
        can_move |= q[0] == 1;
        values[6] += 128 * (q[0] == q[1]), values[7] += 128 * (k[0] == k[1]);
        values[9 + 4 * band[0] + band[1]] += 128;
        for (int side = 0; side < 2; side++) {
            int sign = 1 - 2 * side, lead = k[!side] - k[side], is_first = q[side] < q[!side];
            values[1] += sign * 128 * is_first, values[2] += sign * 128 * (lead > 0);
            values[3] += sign * (128 >> evalsmith_least(q[side] - 1, 8));
            values[4] += lead > 0 ? sign * 128 * evalsmith_least(lead, 6) : 0;
            if (band[!side] == 3) continue;
            values[24 + 3 * side] += 128 * (lead > 0 && is_first);
            values[25 + 3 * side] += 128 * (lead > 1);
            values[26 + 3 * side] += 128 * (lead > 1 && is_first);
        }
    }
    if (!can_move) return -100;

    evalsmith_begin(&sums, arrows);
    for (int side = 0; side < 2; side++) evalsmith_add_amazons(&sums, board, side ? -mover : mover, side, queen[!side], totals[side]);
    for (int side = 0; EVALSMITH_ROLES && side < 2; side++) evalsmith_add_roles(&sums, board, side ? -mover : mover, side, queen, king);
    if (EVALSMITH_BLOCKS) evalsmith_add_blocks(&sums, states);
    values[4] /= 6, values[5] = (totals[0][0] - totals[1][0]) / 4, values[8] = totals[1][1] - totals[0][1];
    for (int row = 0; row < 30; row++)
        if (row < 9 ? terms[row] : row < 24 ? EVALSMITH_DISTANCES != 0 : EVALSMITH_LEADS != 0) evalsmith_add(&sums, row, values[row]);
    score = evalsmith_output(&sums);
    return (float)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score) / 128;
}
