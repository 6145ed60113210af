/* A set of squares. Bit 0 is the top left one, and rows follow one another. */
#if EVALSMITH_SIZE == 8
typedef uint64_t evalsmith_squares;
#define EVALSMITH_FIRST_COLUMN ((evalsmith_squares)0x0101010101010101)
static inline int evalsmith_count(evalsmith_squares squares) { return __builtin_popcountll(squares); }
static inline int evalsmith_first(evalsmith_squares squares) { return __builtin_ctzll(squares); }
#else
__extension__ typedef unsigned __int128 evalsmith_squares;
#define EVALSMITH_FIRST_COLUMN ((evalsmith_squares)0x10040100401 << 50 | 0x10040100401)
static inline int evalsmith_count(evalsmith_squares squares) {
    return __builtin_popcountll((uint64_t)squares) + __builtin_popcountll((uint64_t)(squares >> 64));
}
static inline int evalsmith_first(evalsmith_squares squares) {
    return (uint64_t)squares ? __builtin_ctzll((uint64_t)squares) : 64 + __builtin_ctzll((uint64_t)(squares >> 64));
}
#endif
#define EVALSMITH_LAST_COLUMN (EVALSMITH_FIRST_COLUMN << (EVALSMITH_SIZE - 1))
#define EVALSMITH_CELLS (EVALSMITH_SIZE * EVALSMITH_SIZE)

typedef struct {
    evalsmith_squares own, other, empty;
} evalsmith_board;

static inline evalsmith_squares evalsmith_only(int square) { return (evalsmith_squares)1 << square; }

static inline int evalsmith_has(evalsmith_squares squares, int square) { return (int)(squares >> square) & 1; }

/* These squares and their neighbours. Bits beyond the board may be set. */
static inline evalsmith_squares evalsmith_spread(evalsmith_squares squares) {
    /* The last square must not step to the row below the board, whence it would spread back. */
    squares |= (squares << 1 & ~(EVALSMITH_FIRST_COLUMN << EVALSMITH_SIZE)) | (squares >> 1 & ~EVALSMITH_LAST_COLUMN);
    return squares | squares << EVALSMITH_SIZE | squares >> EVALSMITH_SIZE;
}

static inline int evalsmith_arrows(const evalsmith_board *board) {
    return EVALSMITH_CELLS - evalsmith_count(board->own | board->other | board->empty);
}

/* Queen moves both ways along one line. A step up the bits may land on `up`, and one down on `down`. */
static inline evalsmith_squares evalsmith_along(evalsmith_squares from, int shift, evalsmith_squares up, evalsmith_squares down) {
    evalsmith_squares high = from << shift & up, low = from >> shift & down;
    evalsmith_squares up_twice = up & up << shift, down_twice = down & down >> shift;
    high |= high << shift & up, low |= low >> shift & down;
    high |= high << 2 * shift & up_twice, low |= low >> 2 * shift & down_twice;
    high |= high << 4 * shift & up_twice & up_twice << 2 * shift, low |= low >> 4 * shift & down_twice & down_twice >> 2 * shift;
    if (EVALSMITH_SIZE > 9) high |= high << shift & up, low |= low >> shift & down;
    return high | low;
}

static inline evalsmith_squares evalsmith_fill_portable(evalsmith_squares from, evalsmith_squares empty) {
    evalsmith_squares right = empty & ~EVALSMITH_FIRST_COLUMN, left = empty & ~EVALSMITH_LAST_COLUMN;
    return evalsmith_along(from, 1, right, left) | evalsmith_along(from, EVALSMITH_SIZE - 1, left, right)
        | evalsmith_along(from, EVALSMITH_SIZE, empty, empty) | evalsmith_along(from, EVALSMITH_SIZE + 1, right, left);
}

/* Writes the squares that a slide of 1, 2, 3 and more steps reaches, while there are any. Returns how many sets. */
static inline int evalsmith_rings_portable(evalsmith_squares from, evalsmith_squares empty, evalsmith_squares *rings) {
    const int row = EVALSMITH_SIZE;
    evalsmith_squares right = empty & ~EVALSMITH_FIRST_COLUMN, left = empty & ~EVALSMITH_LAST_COLUMN;
    evalsmith_squares e = from, w = from, sw = from, ne = from, s = from, n = from, se = from, nw = from;
    for (int count = 0;; count++) {
        e = e << 1 & right, w = w >> 1 & left;
        sw = sw << (row - 1) & left, ne = ne >> (row - 1) & right;
        s = s << row & empty, n = n >> row & empty;
        se = se << (row + 1) & right, nw = nw >> (row + 1) & left;
        if (!(rings[count] = e | w | sw | ne | s | n | se | nw)) return count;
    }
}

#if defined(EVALSMITH_AVX2) && EVALSMITH_SIZE == 8
/* The same with a line in each lane. */
EVALSMITH_AVX2 static inline __m256i evalsmith_landings(uint64_t empty, uint64_t forward, uint64_t backward) {
    return _mm256_andnot_si256(_mm256_set_epi64x((long long)forward, 0, (long long)backward, (long long)forward), _mm256_set1_epi64x((long long)empty));
}

EVALSMITH_AVX2 static inline uint64_t evalsmith_union(__m256i up, __m256i down) {
    __m256i both = _mm256_or_si256(up, down);
    __m128i half = _mm_or_si128(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
    return (uint64_t)_mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half)));
}

EVALSMITH_AVX2 static inline uint64_t evalsmith_fill_avx2(uint64_t from, uint64_t empty) {
    const __m256i one = _mm256_set_epi64x(9, 8, 7, 1), two = _mm256_set_epi64x(18, 16, 14, 2), four = _mm256_set_epi64x(36, 32, 28, 4);
    __m256i up = evalsmith_landings(empty, EVALSMITH_FIRST_COLUMN, EVALSMITH_LAST_COLUMN);
    __m256i down = evalsmith_landings(empty, EVALSMITH_LAST_COLUMN, EVALSMITH_FIRST_COLUMN);
    __m256i start = _mm256_set1_epi64x((long long)from);
    __m256i high = start | (_mm256_sllv_epi64(start, one) & up), low = start | (_mm256_srlv_epi64(start, one) & down);
    __m256i up_twice = up & _mm256_sllv_epi64(up, one), down_twice = down & _mm256_srlv_epi64(down, one);
    high |= _mm256_sllv_epi64(high, two) & up_twice;
    low |= _mm256_srlv_epi64(low, two) & down_twice;
    high |= _mm256_sllv_epi64(high, four) & (up_twice & _mm256_sllv_epi64(up_twice, two));
    low |= _mm256_srlv_epi64(low, four) & (down_twice & _mm256_srlv_epi64(down_twice, two));
    return evalsmith_union(_mm256_sllv_epi64(high, one) & up, _mm256_srlv_epi64(low, one) & down);
}

EVALSMITH_AVX2 static inline int evalsmith_rings_avx2(uint64_t from, uint64_t empty, uint64_t *rings) {
    const __m256i one = _mm256_set_epi64x(9, 8, 7, 1);
    __m256i up = evalsmith_landings(empty, EVALSMITH_FIRST_COLUMN, EVALSMITH_LAST_COLUMN);
    __m256i down = evalsmith_landings(empty, EVALSMITH_LAST_COLUMN, EVALSMITH_FIRST_COLUMN);
    __m256i high = _mm256_set1_epi64x((long long)from), low = high;
    for (int count = 0;; count++) {
        high = _mm256_sllv_epi64(high, one) & up;
        low = _mm256_srlv_epi64(low, one) & down;
        if (!(rings[count] = evalsmith_union(high, low))) return count;
    }
}
#else
#define evalsmith_fill_avx2 evalsmith_fill_portable
#define evalsmith_rings_avx2 evalsmith_rings_portable
#endif

/* The squares one queen move from any of `from`. */
static inline evalsmith_squares evalsmith_slides(evalsmith_squares from, evalsmith_squares empty) {
    return EVALSMITH_KERNEL(evalsmith_fill, (from, empty));
}
