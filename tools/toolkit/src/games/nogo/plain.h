/* For a compiler without wide enough bitboards: the evaluation alone, square by square. */
/* What a point can be. A stone's state is followed by those for two liberties, and for three or more. */
enum {
    EVALSMITH_EDGE, EVALSMITH_DEAD, EVALSMITH_MINE, EVALSMITH_THEIRS, EVALSMITH_SHARED,
    EVALSMITH_OWN, EVALSMITH_OTHER = EVALSMITH_OWN + 3
};
/* The board is kept with a ring of edge around it. */
#define EVALSMITH_PITCH (EVALSMITH_SIZE + 2)
#define EVALSMITH_CELLS (EVALSMITH_PITCH * EVALSMITH_PITCH)

static const int evalsmith_beside[4] = {-1, 1, -EVALSMITH_PITCH, EVALSMITH_PITCH};

static inline int evalsmith_four(int first, int second, int third, int fourth) {
    return evalsmith_pair(evalsmith_pair(first, second), evalsmith_pair(third, fourth));
}

static inline int evalsmith_is_live(int state) {
    return state >= EVALSMITH_MINE && state <= EVALSMITH_SHARED;
}

/* Gives each stone of the chain on `first` its state. `stones` has 1 for the mover, -1, 0 if empty and 2 for edge. */
static inline void evalsmith_mark_chain(const int *stones, int first, int *states) {
    int chain[EVALSMITH_CELLS], length = 1, liberties = 0;
    unsigned char seen[EVALSMITH_CELLS] = {0};
    chain[0] = first;
    seen[first] = 1;
    for (int index = 0; index < length; index++)
        for (int way = 0; way < 4; way++) {
            int cell = chain[index] + evalsmith_beside[way];
            if (seen[cell]) continue;
            seen[cell] = 1;
            if (stones[cell] == 0) liberties++;
            if (stones[cell] == stones[first]) chain[length++] = cell;
        }
    for (int index = 0; index < length; index++)
        states[chain[index]] = (stones[first] == 1 ? EVALSMITH_OWN : EVALSMITH_OTHER) + (liberties > 1) + (liberties > 2);
}

/* Whether a stone on the empty `cell` would have a liberty and capture nothing. `own` and `other` are the two sides'
 * states with one liberty. */
static inline int evalsmith_is_legal(const int *stones, const int *states, int cell, int own, int other) {
    int breathes = 0;
    for (int way = 0; way < 4; way++) {
        int next = cell + evalsmith_beside[way];
        if (states[next] == other) return 0;
        breathes |= stones[next] == 0 || states[next] == own + 1 || states[next] == own + 2;
    }
    return breathes;
}

/* Adds the groups of both sides, and returns the mover's margin. */
static inline int evalsmith_add_groups(evalsmith_sums *sums, const int *stones, const int *states) {
    unsigned char is_grouped[EVALSMITH_CELLS] = {0};
    int margin = 0;
    for (int first = 0; first < EVALSMITH_CELLS; first++) {
        int group[EVALSMITH_CELLS], counts[EVALSMITH_OTHER + 3] = {0}, length = 1, side = states[first] - EVALSMITH_MINE;
        unsigned char seen[EVALSMITH_CELLS] = {0};
        if (is_grouped[first] || side < 0 || side > 1) continue;
        group[0] = first;
        seen[first] = 1;
        counts[states[first]] = 1;
        for (int index = 0; index < length; index++)
            for (int way = 0; way < 4; way++) {
                int cell = group[index] + evalsmith_beside[way];
                if (seen[cell]) continue;
                seen[cell] = 1;
                counts[states[cell]]++;
                if (states[cell] == states[first] || stones[cell] == 1 - 2 * side) is_grouped[group[length++] = cell] = 1;
            }
        margin += evalsmith_add_group(sums, side, counts[states[first]], counts[EVALSMITH_DEAD], counts[EVALSMITH_THEIRS - side], counts[EVALSMITH_SHARED]);
    }
    return margin;
}

static inline float evalsmith_evaluate(const int *board, int mover) {
    static int is_ready;
    int stones[EVALSMITH_CELLS], states[EVALSMITH_CELLS] = {0}, counts[EVALSMITH_SHARED + 1] = {0}, ply = 0, margin;
    int64_t score;
    evalsmith_sums sums;
    if (!is_ready) {
        evalsmith_load();
        is_ready = 1;
    }
    for (int cell = 0; cell < EVALSMITH_CELLS; cell++) {
        int x = cell % EVALSMITH_PITCH - 1, y = cell / EVALSMITH_PITCH - 1;
        int is_edge = x < 0 || y < 0 || x == EVALSMITH_SIZE || y == EVALSMITH_SIZE;
        stones[cell] = is_edge ? 2 : board[y * EVALSMITH_SIZE + x] * mover;
    }
    for (int cell = 0; cell < EVALSMITH_CELLS; cell++) {
        if (abs(stones[cell]) != 1) continue;
        ply++;
        if (states[cell] == EVALSMITH_EDGE) evalsmith_mark_chain(stones, cell, states);
    }
    for (int cell = 0; cell < EVALSMITH_CELLS; cell++) {
        if (stones[cell] != 0) continue;
        states[cell] = EVALSMITH_DEAD + evalsmith_is_legal(stones, states, cell, EVALSMITH_OWN, EVALSMITH_OTHER)
            + 2 * evalsmith_is_legal(stones, states, cell, EVALSMITH_OTHER, EVALSMITH_OWN);
        counts[states[cell]]++;
    }
    if (counts[EVALSMITH_MINE] + counts[EVALSMITH_SHARED] == 0) return -100;

    evalsmith_begin(&sums, ply);
    for (int cell = EVALSMITH_PITCH; cell < EVALSMITH_CELLS - EVALSMITH_PITCH - 1; cell++) {
        int here = states[cell], right = states[cell + 1];
        int below = states[cell + EVALSMITH_PITCH], across = states[cell + EVALSMITH_PITCH + 1];
        int has_live = evalsmith_is_live(here) || evalsmith_is_live(right) || evalsmith_is_live(below) || evalsmith_is_live(across);
        if (EVALSMITH_CROSSES && evalsmith_is_live(here)) {
            int arms = evalsmith_four(states[cell - 1], right, states[cell - EVALSMITH_PITCH], below);
            evalsmith_add(&sums, (here - EVALSMITH_MINE) * EVALSMITH_FOURS + arms, 1);
        }
        if (EVALSMITH_BLOCKS && has_live && here != EVALSMITH_EDGE && across != EVALSMITH_EDGE)
            evalsmith_add(&sums, 3 * EVALSMITH_FOURS + evalsmith_four(here, across, right, below), 1);
    }
    if (EVALSMITH_COUNTS)
        evalsmith_add(&sums, EVALSMITH_FIRST_COUNT + evalsmith_lead_row(counts[EVALSMITH_MINE] - counts[EVALSMITH_THEIRS], counts[EVALSMITH_SHARED]), 1);
    margin = evalsmith_add_groups(&sums, stones, states);
    if (EVALSMITH_MARGIN) evalsmith_add(&sums, EVALSMITH_FIRST_MARGIN + evalsmith_lead_row(margin, counts[EVALSMITH_SHARED]), 1);
    score = evalsmith_output(&sums);
    return (float)(score > 99 * 128 ? 99 * 128 : score < -99 * 128 ? -99 * 128 : score) / 128;
}
