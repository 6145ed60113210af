/* Black's stones in a row through a cell that has one. `ends` gets the cells just beyond them. */
static inline int evalsmith_run(const evalsmith_board *board, int cell, int step, int *ends) {
    for (ends[0] = cell + step; evalsmith_content(board, ends[0]) == 1;) ends[0] += step;
    for (ends[1] = cell - step; evalsmith_content(board, ends[1]) == 1;) ends[1] -= step;
    return (ends[0] - ends[1]) / step - 1;
}

/* The fives that one more stone makes of that row. */
static inline int evalsmith_ways_to_five(evalsmith_board *board, int cell, int step) {
    int ends[2], longer[2], ways = 0;
    evalsmith_run(board, cell, step, ends);
    for (int end = 0; end < 2; end++) {
        if (evalsmith_content(board, ends[end])) continue;
        evalsmith_toggle_lines(board, ends[end], 1);
        ways += evalsmith_run(board, cell, step, longer) == 5;
        evalsmith_toggle_lines(board, ends[end], 1);
    }
    return ways;
}

static inline int evalsmith_is_open_four(evalsmith_board *board, int cell, int step) {
    int ends[2];
    return evalsmith_run(board, cell, step, ends) == 4 && evalsmith_ways_to_five(board, cell, step) == 2;
}

enum { EVALSMITH_PLAIN_MOVE, EVALSMITH_FOUL_MOVE, EVALSMITH_WINNING_MOVE };

/* What a Black stone on an empty cell is under renju. The board is left as it was. */
static inline int evalsmith_verdict(evalsmith_board *board, int cell) {
    int ends[4][2], fives = 0, overlines = 0, fours = 0, threes = 0;
    evalsmith_toggle_lines(board, cell, 1);
    for (int line = 0; line < 4; line++) {
        int step = evalsmith_steps[line], length = evalsmith_run(board, cell, step, ends[line]);
        fives += length == 5;
        overlines += length > 5;
        fours += evalsmith_ways_to_five(board, cell, step) - evalsmith_is_open_four(board, cell, step);
    }
    /* A three counts only if the move that would make it an open four is no foul and no five. */
    for (int line = 0; line < 4 && !fives && !overlines && fours < 2 && threes + 4 - line >= 2; line++) {
        int is_three = 0;
        for (int end = 0; end < 2 && !is_three; end++) {
            int next = ends[line][end];
            if (evalsmith_content(board, next)) continue;
            evalsmith_toggle_lines(board, next, 1);
            is_three = evalsmith_is_open_four(board, cell, evalsmith_steps[line]);
            evalsmith_toggle_lines(board, next, 1);
            is_three = is_three && evalsmith_verdict(board, next) == EVALSMITH_PLAIN_MOVE;
        }
        threes += is_three;
    }
    evalsmith_toggle_lines(board, cell, 1);
    return fives ? EVALSMITH_WINNING_MOVE : overlines || fours > 1 || threes > 1 ? EVALSMITH_FOUL_MOVE : EVALSMITH_PLAIN_MOVE;
}

/* Whether the mover would lose by a stone on this empty cell. */
static inline int evalsmith_is_foul(evalsmith_board *board, int cell) {
    if (!EVALSMITH_RENJU || board->mover != 0 || !evalsmith_may_be_foul(board->cells[cell].lines[0])) return 0;
    return evalsmith_verdict(board, cell) == EVALSMITH_FOUL_MOVE;
}
