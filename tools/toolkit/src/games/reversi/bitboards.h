/* Bit 0 of a bitboard is a1, bit 7 is h1 and bit 63 is h8. `own` has the mover's discs. */

static inline int evalsmith_turn(int square, int symmetry) {
    return (symmetry & 4 ? square % 8 * 8 + square / 8 : square) ^ (symmetry & 1 ? 7 : 0) ^ (symmetry & 2 ? 56 : 0);
}

/* One step in one of eight directions. Direction d + 4 is the opposite of d. */
static inline uint64_t evalsmith_step(uint64_t squares, int direction) {
    static const int shifts[4] = {1, 7, 8, 9};
    static const uint64_t inside[4] = {0x7f7f7f7f7f7f7f7f, 0xfefefefefefefefe, 0xffffffffffffffff, 0x7f7f7f7f7f7f7f7f};
    int line = direction % 4;
    return direction < 4 ? (squares & inside[line]) << shifts[line] : squares >> shifts[line] & inside[line];
}

typedef struct {
    uint64_t up, down;
} evalsmith_runs;

/* The runs of `other` that begin beside `starts`, both ways along a line. */
static inline evalsmith_runs evalsmith_fill(uint64_t starts, uint64_t other, int shift) {
    uint64_t up = other & starts << shift, down = other & starts >> shift, pairs = other & other << shift;
    evalsmith_runs runs;
    up |= other & up << shift, down |= other & down >> shift;
    up |= pairs & up << 2 * shift, down |= pairs >> shift & down >> 2 * shift;
    runs.up = up | (pairs & up << 2 * shift), runs.down = down | (pairs >> shift & down >> 2 * shift);
    return runs;
}

/* The squares just beyond the runs that begin beside `own`. */
static inline uint64_t evalsmith_beyond(uint64_t own, uint64_t other, int shift) {
    evalsmith_runs runs = evalsmith_fill(own, other, shift);
    return runs.up << shift | runs.down >> shift;
}

static inline uint64_t evalsmith_moves_portable(uint64_t own, uint64_t other) {
    uint64_t inner = other & 0x7e7e7e7e7e7e7e7e;
    return ~(own | other) & (evalsmith_beyond(own, inner, 1) | evalsmith_beyond(own, inner, 7) | evalsmith_beyond(own, other, 8) | evalsmith_beyond(own, inner, 9));
}

/* The runs of `other` beside a move, both ways along a line, that end at a disc of `own`. */
static inline uint64_t evalsmith_bracketed(uint64_t move, uint64_t own, uint64_t other, int shift) {
    evalsmith_runs runs = evalsmith_fill(move, other, shift);
    return (runs.up & (0 - (uint64_t)((runs.up << shift & own) != 0))) | (runs.down & (0 - (uint64_t)((runs.down >> shift & own) != 0)));
}

static inline uint64_t evalsmith_flips_portable(uint64_t own, uint64_t other, int square) {
    uint64_t move = (uint64_t)1 << square, inner = other & 0x7e7e7e7e7e7e7e7e;
    return evalsmith_bracketed(move, own, inner, 1) | evalsmith_bracketed(move, own, inner, 7) | evalsmith_bracketed(move, own, other, 8) | evalsmith_bracketed(move, own, inner, 9);
}

#ifdef EVALSMITH_AVX2
/* The same with a line in each lane: the moves of `starts`; or given `own`, the discs that a move on `starts` turns. */
EVALSMITH_AVX2 __attribute__((always_inline)) static inline uint64_t evalsmith_in_lanes(uint64_t starts, uint64_t other, const uint64_t *own) {
    const long long inner = 0x7e7e7e7e7e7e7e7e;
    __m256i one = _mm256_set_epi64x(9, 8, 7, 1), two = one + one, from = _mm256_set1_epi64x((long long)starts);
    __m256i discs = _mm256_set1_epi64x((long long)other) & _mm256_set_epi64x(inner, -1, inner, inner);
    __m256i pairs = discs & _mm256_sllv_epi64(discs, one), lower = _mm256_srlv_epi64(pairs, one), found;
    __m256i up = discs & _mm256_sllv_epi64(from, one), down = discs & _mm256_srlv_epi64(from, one);
    __m128i half;
    up |= discs & _mm256_sllv_epi64(up, one), down |= discs & _mm256_srlv_epi64(down, one);
    up |= pairs & _mm256_sllv_epi64(up, two), down |= lower & _mm256_srlv_epi64(down, two);
    up |= pairs & _mm256_sllv_epi64(up, two), down |= lower & _mm256_srlv_epi64(down, two);
    found = _mm256_sllv_epi64(up, one) | _mm256_srlv_epi64(down, one);
    if (own) {
        __m256i ends = _mm256_set1_epi64x((long long)*own), none = _mm256_setzero_si256();
        found = (up & ~_mm256_cmpeq_epi64(_mm256_sllv_epi64(up, one) & ends, none)) | (down & ~_mm256_cmpeq_epi64(_mm256_srlv_epi64(down, one) & ends, none));
    }
    half = _mm256_castsi256_si128(found) | _mm256_extracti128_si256(found, 1);
    return (uint64_t)_mm_cvtsi128_si64(half | _mm_unpackhi_epi64(half, half));
}
EVALSMITH_AVX2 static inline uint64_t evalsmith_moves_avx2(uint64_t own, uint64_t other) { return evalsmith_in_lanes(own, other, NULL) & ~(own | other); }
EVALSMITH_AVX2 static inline uint64_t evalsmith_flips_avx2(uint64_t own, uint64_t other, int square) { return evalsmith_in_lanes((uint64_t)1 << square, other, &own); }
#endif

static inline uint64_t evalsmith_moves(uint64_t own, uint64_t other) { return EVALSMITH_KERNEL(evalsmith_moves, (own, other)); }

/* The discs that a move on an empty square turns. */
static inline uint64_t evalsmith_flips(uint64_t own, uint64_t other, int square) { return EVALSMITH_KERNEL(evalsmith_flips, (own, other, square)); }

static inline uint64_t evalsmith_frontier(uint64_t own, uint64_t other) {
    uint64_t wide = own | evalsmith_step(own, 0) | evalsmith_step(own, 4);
    return (wide | wide << 8 | wide >> 8) & ~(own | other);
}
