/* The squares that are in more than one of four sets. */
static inline evalsmith_squares evalsmith_shared(const evalsmith_squares *sets) {
    return (sets[0] & sets[1]) | (sets[2] & sets[3]) | ((sets[0] | sets[1]) & (sets[2] | sets[3]));
}

/* What each of a side's amazons does: at the front, at home, and in raids. */
static inline void evalsmith_add_roles(
    evalsmith_sums *sums, const evalsmith_board *board, int side, const evalsmith_race *queen, const evalsmith_squares *king, const evalsmith_squares *far_ahead) {
    evalsmith_squares team = side ? board->other : board->own, enemies = side ? board->own : board->other;
    evalsmith_squares contested = queen->all[0] & queen->all[1], amazons[4], in_one[4] = {0}, in_two[4] = {0};
    int count = 0;
    for (evalsmith_squares rest = team; rest && count < 4; rest &= rest - 1, count++) {
        amazons[count] = rest & (0 - rest);
        in_one[count] = evalsmith_slides(amazons[count], board->empty);
        in_two[count] = in_one[count] | evalsmith_slides(in_one[count], board->empty);
    }
    for (int i = 0; i < count; i++) {
        evalsmith_squares reach = in_one[i], alone = in_two[i] & ~evalsmith_shared(in_two);
        evalsmith_squares liberties = evalsmith_spread(amazons[i]) & board->empty, around = evalsmith_spread(liberties);
        evalsmith_add_role(sums, side, 0, evalsmith_count(alone & contested), evalsmith_count(reach & queen->one[!side]),
            evalsmith_count(around & king[side] & contested), evalsmith_count(around & enemies));
        evalsmith_add_role(sums, side, 1, evalsmith_count(in_two[i]) / 3, evalsmith_count(alone & queen->first[side]),
            evalsmith_count(reach & ~queen->two[!side]), evalsmith_count(liberties & ~queen->one[!side]));
        evalsmith_add_role(sums, side, 2, evalsmith_count(reach & king[!side]), evalsmith_count(alone & far_ahead[!side]),
            evalsmith_count(reach & ~evalsmith_shared(in_one)), evalsmith_count(around & (team ^ amazons[i])));
    }
}
