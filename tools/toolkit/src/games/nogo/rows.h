/* Unordered pairs of unordered pairs of a point's 11 states. */
#define EVALSMITH_FOURS 2211
#define EVALSMITH_FIRST_COUNT 8844
#define EVALSMITH_FIRST_GROUP 9422
#define EVALSMITH_FIRST_MARGIN 10010

static inline int evalsmith_pair(int one, int other) {
    int high = one > other ? one : other;
    return high * (high + 1) / 2 + (one + other - high);
}

/* The number of a lead together with the count of shared points. */
static inline int evalsmith_lead_row(int lead, int shared) {
    lead = lead > 8 ? 8 : lead < -8 ? -8 : lead;
    return (lead + 8) * 34 + (shared < 16 ? shared : 16 + (shared - 16) / 8 * 2 + shared % 2);
}

/* Adds a group, by its points and those beside it. Returns its share of the mover's margin. */
static inline int evalsmith_add_group(evalsmith_sums *sums, int side, int points, int dead, int foreign, int shared) {
    int row = 294 * side + 42 * (points < 6 ? points : 6) + 21 * (dead > 0) + 7 * (foreign < 2 ? foreign : 2) + (shared < 6 ? shared : 6);
    if (EVALSMITH_GROUPS) evalsmith_add(sums, EVALSMITH_FIRST_GROUP + row, 1);
    return (1 - 2 * side) * (points - !dead);
}
