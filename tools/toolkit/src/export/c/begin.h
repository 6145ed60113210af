/* Starts the sums of a position after so many moves. */
static inline void evalsmith_begin(evalsmith_sums *sums, int ply) {
    evalsmith_clear(sums);
    sums->ply = ply < 0 ? 0 : ply > EVALSMITH_MAX_PLY ? EVALSMITH_MAX_PLY : ply;
    sums->stage = evalsmith_stage_by_ply[sums->ply];
}
