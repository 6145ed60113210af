/* The discs of an edge that no order of moves along it turns. */
static inline int evalsmith_stable_edge(int own, int other) {
    static int known[256][256];
    int stable = own | other;
    if (known[own][other]) return known[own][other] - 1;
    for (int move = 0; move < 16; move++) {
        int x = move / 2, mover = move % 2 ? own : other, opponent = move % 2 ? other : own, flips = 0;
        if ((own | other) >> x & 1) continue;
        for (int way = -1; way <= 1; way += 2) {
            int run = 0, end = x + way;
            for (; end >= 0 && end < 8 && opponent >> end & 1; end += way) run |= 1 << end;
            if (end >= 0 && end < 8 && mover >> end & 1) flips |= run;
        }
        stable &= evalsmith_stable_edge(mover | flips | 1 << x, opponent ^ flips) & ~flips;
    }
    known[own][other] = stable + 1;
    return stable;
}

/* Stable discs on the edges, and inner ones whose every line is full or has a stable neighbour. */
static inline uint64_t evalsmith_stable(uint64_t own, uint64_t other) {
    uint64_t stable = 0, before = 1, full[4];
    for (int edge = 0; edge < 4; edge++) {
        int symmetry = edge < 2 ? 2 * edge : edge + 2, mine = 0, theirs = 0;
        for (int x = 0; x < 8; x++) {
            mine |= (int)(own >> evalsmith_turn(x, symmetry) & 1) << x;
            theirs |= (int)(other >> evalsmith_turn(x, symmetry) & 1) << x;
        }
        mine &= evalsmith_stable_edge(mine, theirs);
        for (int x = 0; x < 8; x++) stable |= (uint64_t)(mine >> x & 1) << evalsmith_turn(x, symmetry);
    }
    for (int line = 0; line < 4; line++) {
        uint64_t open = ~(own | other);
        for (int i = 0; i < 7; i++) open |= evalsmith_step(open, line) | evalsmith_step(open, line + 4);
        full[line] = ~open;
    }
    do {
        uint64_t safe = own & 0x007e7e7e7e7e7e00;
        for (int line = 0; line < 4; line++) safe &= full[line] | evalsmith_step(stable, line) | evalsmith_step(stable, line + 4);
        before = stable;
        stable |= safe;
    } while (stable != before);
    return stable;
}
