/* Bit 0 of a bitboard is the top left square, and each row ends with a bit that is off the board. */
#define EVALSMITH_ALL ((uint64_t)0x007f7f7f7f7f7f7f)
#define EVALSMITH_SQUARES (EVALSMITH_SIZE * EVALSMITH_SIZE)

/* The mover's stones, the opponent's, and the empty squares. Any other square is blocked. */
typedef struct {
    uint64_t own, other, empty;
} evalsmith_board;

static inline uint64_t evalsmith_only(int square) { return (uint64_t)1 << (square + square / EVALSMITH_SIZE); }

static inline int evalsmith_square_of(int bit) { return bit - bit / 8; }

/* These squares, and all that touch one. */
static inline uint64_t evalsmith_spread(uint64_t squares) {
    uint64_t across = (squares | squares << 1 | squares >> 1) & EVALSMITH_ALL;
    return (across | across << 8 | across >> 8) & EVALSMITH_ALL;
}

/* These squares, and all to which a stone on one can move. */
static inline uint64_t evalsmith_reach(uint64_t squares) { return evalsmith_spread(evalsmith_spread(squares)); }

/* For each square, those one step away and those two steps away. The last entry is for the pass. */
static uint64_t evalsmith_near[EVALSMITH_SQUARES + 1], evalsmith_far[EVALSMITH_SQUARES + 1];

#define EVALSMITH_GOES_ON 1

/* The mover's final score in 128ths, or EVALSMITH_GOES_ON. */
static inline int evalsmith_outcome(const evalsmith_board *board, int is_out_of_time) {
    int can_move = (evalsmith_reach(board->own) & board->empty) != 0;
    int can_answer = (evalsmith_reach(board->other) & board->empty) != 0;
    int lead;
    if (EVALSMITH_STANDARD && board->own && board->other && (can_move || can_answer)) return is_out_of_time ? 0 : EVALSMITH_GOES_ON;
    if (can_move && can_answer && !is_out_of_time) return EVALSMITH_GOES_ON;
    lead = evalsmith_count(board->own) - evalsmith_count(board->other);
    if (!EVALSMITH_STANDARD) lead += (can_move - can_answer) * evalsmith_count(board->empty);
    return lead > 0 ? 12800 : lead < 0 ? -12800 : 0;
}
