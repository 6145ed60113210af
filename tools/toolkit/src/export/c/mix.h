static inline uint64_t evalsmith_scramble(uint64_t word) {
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return word ^ word >> 31;
}

static inline uint64_t evalsmith_mix(uint64_t first, uint64_t second) {
    return evalsmith_scramble(evalsmith_scramble(first + 0x9e3779b97f4a7c15) ^ second);
}
