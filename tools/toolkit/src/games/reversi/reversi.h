/* One place of a pattern on the board, with the row of each way to fill it. */
typedef struct {
    int length, squares[10];
    const int *rows;
} evalsmith_image;

static evalsmith_image evalsmith_images[128];
static int evalsmith_image_count;

static inline int evalsmith_turn(int square, int symmetry) {
    return (symmetry & 4 ? square % 8 * 8 + square / 8 : square) ^ (symmetry & 1 ? 7 : 0) ^ (symmetry & 2 ? 56 : 0);
}

/* Lists a pattern's images and numbers its rows. Fillings that mirror each other share one. Returns the next row. */
static inline int evalsmith_add_pattern(int length, const int *squares, int next_row) {
    int fillings = 1, place_value[64] = {0}, mirrors[8], mirror_count = 0, *rows;
    uint64_t covers[8];
    for (int i = 0; i < length; i++, fillings *= 3) place_value[squares[i]] = fillings;
    if (!(rows = (int *)malloc(sizeof(int) * (size_t)fillings))) abort();
    for (int symmetry = 0; symmetry < 8; symmetry++) {
        evalsmith_image image = {length, {0}, rows};
        int first = 0;
        covers[symmetry] = 0;
        for (int i = 0; i < length; i++) covers[symmetry] |= (uint64_t)1 << (image.squares[i] = evalsmith_turn(squares[i], symmetry));
        while (covers[first] != covers[symmetry]) first++;
        if (first == symmetry) evalsmith_images[evalsmith_image_count++] = image;
        else if (first == 0) mirrors[mirror_count++] = symmetry;
    }
    for (int filling = 0; filling < fillings; filling++) {
        int least = filling;
        for (int mirror = 0; mirror < mirror_count; mirror++) {
            int mirrored = 0;
            for (int i = 0, rest = filling; i < length; i++, rest /= 3) mirrored += rest % 3 * place_value[evalsmith_turn(squares[i], mirrors[mirror])];
            if (mirrored < least) least = mirrored;
        }
        rows[filling] = least == filling ? next_row++ : rows[least];
    }
    return next_row;
}

static inline int evalsmith_count(uint64_t squares) {
    int count = 0;
    for (; squares; squares &= squares - 1) count++;
    return count;
}

/* One step in one of eight directions. Direction d + 4 is the opposite of d. */
static inline uint64_t evalsmith_step(uint64_t squares, int direction) {
    static const int shifts[4] = {1, 7, 8, 9};
    static const uint64_t inside[4] = {0x7f7f7f7f7f7f7f7f, 0xfefefefefefefefe, 0xffffffffffffffff, 0x7f7f7f7f7f7f7f7f};
    int line = direction % 4;
    return direction < 4 ? (squares & inside[line]) << shifts[line] : squares >> shifts[line] & inside[line];
}

static inline uint64_t evalsmith_moves(uint64_t own, uint64_t other) {
    uint64_t moves = 0;
    for (int direction = 0; direction < 8; direction++) {
        uint64_t run = evalsmith_step(own, direction) & other;
        for (int i = 0; i < 5; i++) run |= evalsmith_step(run, direction) & other;
        moves |= evalsmith_step(run, direction);
    }
    return moves & ~(own | other);
}

static inline uint64_t evalsmith_frontier(uint64_t own, uint64_t other) {
    uint64_t beside = 0;
    for (int direction = 0; direction < 8; direction++) beside |= evalsmith_step(own, direction);
    return beside & ~(own | other);
}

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

/* A term has a row for each count of the mover's, from 0 to 64, and then of the opponent's. */
static inline void evalsmith_add_counts(evalsmith_sums *sums, int first_row, uint64_t own, uint64_t other) {
    evalsmith_add(sums, first_row + evalsmith_count(own), 1);
    evalsmith_add(sums, first_row + 65 + evalsmith_count(other), 1);
}

static inline float evalsmith_evaluate(const int *board, int mover) {
    static int is_ready;
    uint64_t own = 0, other = 0, own_moves, other_moves;
    int empties, lead;
    int64_t score;
    evalsmith_sums sums;
    if (!is_ready) {
        int next_row = 0;
        evalsmith_load();
        for (const int *pattern = evalsmith_patterns; *pattern; pattern += *pattern + 1) next_row = evalsmith_add_pattern(*pattern, pattern + 1, next_row);
        is_ready = 1;
    }
    for (int square = 0; square < 64; square++) {
        own |= (uint64_t)(board[square] == mover) << square;
        other |= (uint64_t)(board[square] == -mover) << square;
    }
    own_moves = evalsmith_moves(own, other), other_moves = evalsmith_moves(other, own);
    empties = evalsmith_count(~(own | other)), lead = 2 * evalsmith_count(own) + empties - 64;
    if (!own_moves && !other_moves) return (float)(lead > 0 ? lead + empties : lead < 0 ? lead - empties : 0);

    evalsmith_begin(&sums, 60 - empties);
    for (const evalsmith_image *image = evalsmith_images; image < evalsmith_images + evalsmith_image_count; image++) {
        int filling = 0;
        for (int i = image->length - 1; i >= 0; i--) filling = 3 * filling + 1 + board[image->squares[i]] * mover;
        evalsmith_add(&sums, image->rows[filling], 1);
    }
    if (EVALSMITH_PARITY >= 0) evalsmith_add(&sums, EVALSMITH_PARITY + empties % 2, 1);
    if (EVALSMITH_MOBILITY >= 0) evalsmith_add_counts(&sums, EVALSMITH_MOBILITY, own_moves, other_moves);
    if (EVALSMITH_FRONTIER >= 0) evalsmith_add_counts(&sums, EVALSMITH_FRONTIER, evalsmith_frontier(own, other), evalsmith_frontier(other, own));
    if (EVALSMITH_STABILITY >= 0) evalsmith_add_counts(&sums, EVALSMITH_STABILITY, evalsmith_stable(own, other), evalsmith_stable(other, own));
    score = evalsmith_output(&sums);
    return (float)(score > 8191 ? 8191 : score < -8191 ? -8191 : score) / 128;
}
