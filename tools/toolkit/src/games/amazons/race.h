/* Who gets where first by one kind of move. Each pair has the mover's squares and then the opponent's. */
typedef struct {
    /* The squares within one move, within two, and within any number; and those that a side reaches first. */
    evalsmith_squares one[2], two[2], all[2], first[2];
    int closeness;
} evalsmith_race;

static inline void evalsmith_queen_race(evalsmith_race *race, const evalsmith_board *board) {
    evalsmith_squares own_front = board->own, other_front = board->other, own = 0, other = 0;
    memset(race, 0, sizeof *race);
    for (int distance = 0;; distance++) {
        own_front = evalsmith_slides(own_front, board->empty) & ~own;
        other_front = evalsmith_slides(other_front, board->empty) & ~other;
        own |= own_front, other |= other_front;
        race->first[0] |= own & ~other, race->first[1] |= other & ~own;
        race->closeness += (128 >> evalsmith_least(distance, 8)) * (evalsmith_count(own_front) - evalsmith_count(other_front));
        if (distance == 0) race->one[0] = own, race->one[1] = other;
        if (distance == 1) race->two[0] = own, race->two[1] = other;
        if (distance > 0 && !(((evalsmith_spread(own_front) & ~own) | (evalsmith_spread(other_front) & ~other)) & board->empty)) break;
    }
    race->all[0] = own, race->all[1] = other;
}

/* By king moves: the squares that each side reaches first, and those that it leads by 2 or more. Returns the sum of
 * the mover's leads, each up to 6. */
static inline int evalsmith_king_race(const evalsmith_board *board, const evalsmith_squares *all, evalsmith_squares *first, evalsmith_squares *far_ahead) {
    evalsmith_squares contested = all[0] & all[1], own = board->own, other = board->other, recent[8][2];
    int leads = 6 * (evalsmith_count(all[0]) - evalsmith_count(all[1]));
    first[0] = all[0] ^ contested, first[1] = all[1] ^ contested;
    far_ahead[0] = far_ahead[1] = 0;
    for (unsigned distance = 0; (own & other & contested) != contested; distance++) {
        evalsmith_squares own_before = own & contested, other_before = other & contested, own_ahead, other_ahead;
        own = (evalsmith_spread(own) & board->empty) | own_before;
        other = (evalsmith_spread(other) & board->empty) | other_before;
        own_ahead = own & contested & ~other, other_ahead = other & contested & ~own;
        first[0] |= own_ahead, first[1] |= other_ahead;
        far_ahead[0] |= own_before & ~other, far_ahead[1] |= other_before & ~own;
        if (distance >= 6) own_ahead &= ~recent[(distance - 6) % 8][0], other_ahead &= ~recent[(distance - 6) % 8][1];
        leads += evalsmith_count(own_ahead) - evalsmith_count(other_ahead);
        recent[distance % 8][0] = own, recent[distance % 8][1] = other;
    }
    return leads;
}
