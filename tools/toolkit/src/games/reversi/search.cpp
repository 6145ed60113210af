// ---- The last squares ----
//
// They are solved on bitboards alone, with no evaluation and no table. Scores here are in whole discs.

// The most empty squares that `solve` is given.
const int LAST_SQUARES = 9;

const uint64_t CORNERS = 0x8100000000000081;

inline int count_empties(uint64_t own, uint64_t other) { return evalsmith_count(~(own | other)); }

// The fewer replies a move leaves, the sooner it is searched to the end. A corner counts twice.
inline int count_replies(uint64_t own, uint64_t other) {
    uint64_t replies = evalsmith_moves(own, other);
    return evalsmith_count(replies) + evalsmith_count(replies & CORNERS);
}

// The quarters of the board with an odd number of empty squares. Who moves first there tends to move last too.
inline uint64_t odd_quarters(uint64_t empty) {
    uint64_t odd = 0, quarter = 0x0f0f0f0f;
    for (int shift : {0, 4, 32, 36})
        if (evalsmith_count(empty & quarter << shift) % 2) odd |= quarter << shift;
    return odd;
}

// The winner gets the empty squares.
inline int final_margin(uint64_t own, int empties) {
    int lead = 2 * evalsmith_count(own) + empties - 64;
    return lead > 0 ? lead + empties : lead < 0 ? lead - empties : 0;
}

inline int solve_last(uint64_t own, uint64_t other) {
    int square = evalsmith_first(~(own | other));
    if (uint64_t flips = evalsmith_flips(own, other, square)) return 2 * evalsmith_count(own | flips) - 62;
    if (uint64_t flips = evalsmith_flips(other, own, square)) return 2 * evalsmith_count(own ^ flips) - 64;
    return final_margin(own, 1);
}

int solve(uint64_t own, uint64_t other, int empties, int alpha, int beta) {
    count_node();
    if (empties == 1) return solve_last(own, other);
    uint64_t legal = evalsmith_moves(own, other);
    if (!legal) return evalsmith_moves(other, own) ? -solve(other, own, empties, -beta, -alpha) : final_margin(own, empties);

    int moves[LAST_SQUARES], ranks[LAST_SQUARES], count = 0, best = -64;
    uint64_t odd = empties > 2 ? odd_quarters(~(own | other)) : 0;
    for (; legal; legal &= legal - 1, count++) {
        int square = moves[count] = evalsmith_first(legal);
        ranks[count] = int(odd >> square & 1);
        if (empties <= 5) continue;
        uint64_t flips = evalsmith_flips(own, other, square);
        ranks[count] -= 2 * count_replies(other ^ flips, own ^ flips ^ 1ULL << square);
    }
    for (int place = 0; place < count && best < beta; place++) {
        int square = evalsmith_pick(moves, ranks, count, place);
        uint64_t flips = evalsmith_flips(own, other, square);
        best = std::max(best, -solve(other ^ flips, own ^ flips ^ 1ULL << square, empties - 1, -beta, -std::max(alpha, best)));
    }
    return best;
}

// ---- Alpha-beta ----
//
// A depth of at least the empty squares searches to the end of the game. Each ply beyond that prunes less, and
// CERTAIN plies beyond it give the exact score.

const int CERTAIN = 3;
// How many standard deviations a shallow search has to be outside the window to stand in for a deep one.
const double PROBCUT = 1.2;

inline int empty_squares() { return count_empties(evalsmith_game_position(&game)->own, evalsmith_game_position(&game)->other); }

// ProbCut: 1 if a shallow search says that the score is at least beta, -1 if it is at most alpha, and otherwise 0.
int predict(int depth, int alpha, int beta, int ply, int empties) {
#ifdef EVALSMITH_HAS_PROBCUT
    static float deviations[61][61];
    int beyond = std::max(depth - empties, 0), deep = depth - beyond, shallow = deep < 3 ? 0 : deep / 5 * 2 + deep % 2;
    if (beyond >= CERTAIN) return 0;
    if (deviations[empties][deep] == 0) deviations[empties][deep] = float(evalsmith_deviation(empties, shallow, deep));
    int margin = int((PROBCUT + 0.6 * beyond) * deviations[empties][deep] * POINT);
    int high = beta + margin, low = alpha - margin, value = evaluate();
    if (shallow == 0) return (value >= high) - (value <= low);
    if (value >= beta && high < 64 * POINT && search(shallow, high - 1, high, ply) >= high) return 1;
    if (value <= alpha && low > -64 * POINT && search(shallow, low, low + 1, ply) <= low) return -1;
#else
    (void)depth, (void)alpha, (void)beta, (void)ply, (void)empties;
#endif
    return 0;
}

// A move ranks by a shallow search, and by how few replies it leaves.
void rank_moves(const int *moves, int *ranks, int count, int depth, int ply, int empties) {
    bool is_solving = depth >= empties;
    int shallow = is_solving ? (empties - 15) / 3 : (depth - 6) / 3;
    for (int i = 0; i < count; i++) {
        play(moves[i]);
        const evalsmith_position *after = evalsmith_game_position(&game);
        ranks[i] = -count_replies(after->own, after->other) * (is_solving ? 2 * POINT : POINT / 2);
        ranks[i] -= search(std::max(shallow, 0), -INFINITE_SCORE, INFINITE_SCORE, ply + 1);
        undo();
    }
}

// The last ply needs no table and no order.
int search_leaves(const int *moves, int count, int beta) {
    int best = -INFINITE_SCORE;
    for (int i = 0; i < count && best < beta; i++) {
        play(moves[i]);
        best = std::max(best, -evaluate());
        undo();
    }
    return best;
}

// Principal variation search: after the first move, a null window tries to show that a move is no better.
int search(int depth, int alpha, int beta, int ply) {
    int empties = empty_squares();
    if (ply > 0 && depth >= empties && empties <= LAST_SQUARES) {
        // The window in whole discs, rounded outwards.
        const evalsmith_position *at = evalsmith_game_position(&game);
        return POINT * solve(at->own, at->other, empties, int(std::floor(double(alpha) / POINT)), int(std::ceil(double(beta) / POINT)));
    }
    if (depth == 0) return evaluate();

    int moves[EVALSMITH_MAX_MOVES], ranks[EVALSMITH_MAX_MOVES];
    int count = evalsmith_game_moves(&game, moves);
    if (count == 0) return evaluate();
    if (moves[0] == EVALSMITH_PASS) {
        play(EVALSMITH_PASS);
        int score = -search(depth, -beta, -alpha, ply + 1);
        undo();
        return score;
    }
    if (depth == 1 && ply > 0) return search_leaves(moves, count, beta);

    uint64_t hash = evalsmith_game_hash(&game);
    Entry known = table.find(hash);
    if (ply > 0 && known.depth >= depth && known.settles(alpha, beta)) return known.score;
    if (ply > 0 && beta - alpha == 1)
        if (int side = predict(depth, alpha, beta, ply, empties)) return side > 0 ? beta : alpha;

    // The table's move usually settles the node, and then the others need no ranks.
    int best_move = ply == 0 ? root_move : known.move;
    int *expected = std::find(moves, moves + count, best_move);
    int unranked = expected != moves + count || count == 1;
    if (expected != moves + count) std::swap(*moves, *expected);

    int best = -INFINITE_SCORE, floor = alpha;
    for (int place = 0; place < count && best < beta; place++) {
        if (place == unranked) rank_moves(moves + place, ranks + place, count - place, depth, ply, empties);
        int move = place < unranked ? moves[0] : evalsmith_pick(moves, ranks, count, place);
        play(move);
        int score = place == 0 ? 0 : -search(depth - 1, -floor - 1, -floor, ply + 1);
        if (place == 0 || (score > floor && score < beta)) score = -search(depth - 1, -beta, -floor, ply + 1);
        undo();
        if (stopped) return 0;
        best = std::max(best, score);
        if (score > floor) {
            floor = score;
            best_move = move;
            if (ply == 0) root_move = move;
        }
    }
    // A shallow search for ProbCut or for the order must not drive out a deep one.
    if (depth >= known.depth) table.store(hash, depth, best_move, best, alpha, beta);
    return best;
}

// The last plies are cheap to solve, so a search that comes near the end goes all the way.
int next_depth(int depth, int) {
    int empties = empty_squares();
    if (depth >= empties + CERTAIN) return 0;
    return depth < empties && depth >= empties - 10 && empties <= MAX_DEPTH ? empties : depth + 1;
}

Result think(int first_move) {
    table.allocate(size_t(MEGABYTES) << 20);
    return deepen(first_move, 2 * POINT);
}
