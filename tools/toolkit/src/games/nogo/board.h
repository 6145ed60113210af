/* A set of points. Bit 0 is the top left one, and each row ends with a bit that is off the board. */
__extension__ typedef unsigned __int128 evalsmith_points;
#define EVALSMITH_PITCH 10
#define EVALSMITH_ALL ((evalsmith_points)0x7fdff7fdff << 50 | 0x1ff7fdff7fdff)

typedef struct {
    /* The mover's stones and the opponent's; those whose chain has one liberty, and those whose chain has two. */
    evalsmith_points own, other, one, two;
} evalsmith_board;

static inline int evalsmith_count(evalsmith_points points) {
    return __builtin_popcountll((uint64_t)points) + __builtin_popcountll((uint64_t)(points >> 64));
}

/* Lists the bits of a set, and returns their number. */
static inline int evalsmith_list(evalsmith_points points, int *cells) {
    int count = 0;
    for (uint64_t low = (uint64_t)points; low; low &= low - 1) cells[count++] = __builtin_ctzll(low);
    for (uint64_t high = (uint64_t)(points >> 64); high; high &= high - 1) cells[count++] = 64 + __builtin_ctzll(high);
    return count;
}

static inline evalsmith_points evalsmith_only(int point) { return (evalsmith_points)1 << (point + point / EVALSMITH_SIZE); }

static inline evalsmith_points evalsmith_beside(evalsmith_points points) {
    return (points << 1 | points >> 1 | points << EVALSMITH_PITCH | points >> EVALSMITH_PITCH) & EVALSMITH_ALL;
}

static inline evalsmith_points evalsmith_empty(const evalsmith_board *board) { return EVALSMITH_ALL & ~(board->own | board->other); }

/* Counts the liberties of the chains of `stones` that hold any of `seeds`. */
static inline void evalsmith_count_liberties(evalsmith_board *board, evalsmith_points seeds, evalsmith_points stones) {
    while (seeds) {
        evalsmith_points chain = seeds & (0 - seeds), around;
        int liberties;
        while ((around = evalsmith_beside(chain)) & stones & ~chain) chain |= around & stones;
        liberties = evalsmith_count(around & evalsmith_empty(board));
        board->one = (board->one & ~chain) | (liberties <= 1 ? chain : 0);
        board->two = (board->two & ~chain) | (liberties == 2 ? chain : 0);
        seeds &= ~chain;
    }
}

/* The points on which the owner of `own` may play: with a liberty, and without capturing. */
static inline evalsmith_points evalsmith_legal(const evalsmith_board *board, evalsmith_points own, evalsmith_points other) {
    evalsmith_points empty = evalsmith_empty(board);
    return evalsmith_beside(empty | (own & ~board->one)) & empty & ~evalsmith_beside(other & board->one);
}
