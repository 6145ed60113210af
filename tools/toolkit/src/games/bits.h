static inline int evalsmith_count(uint64_t squares) {
#ifdef __POPCNT__
    return __builtin_popcountll(squares);
#else
    squares -= squares >> 1 & 0x5555555555555555;
    squares = (squares & 0x3333333333333333) + (squares >> 2 & 0x3333333333333333);
    return (int)(((squares + (squares >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#endif
}

/* The lowest square of a bitboard that is not empty. */
static inline int evalsmith_first(uint64_t squares) {
#ifdef __GNUC__
    return __builtin_ctzll(squares);
#else
    return evalsmith_count(~squares & (squares - 1));
#endif
}
