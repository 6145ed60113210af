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
// Up to so many empty squares, a solve orders its moves without the evaluation.
const int UNEVALUATED_SQUARES = 12;

inline const evalsmith_position &position() { return *evalsmith_game_position(&game); }

inline int empty_squares() { return count_empties(position().own, position().other); }

// How far a search of so many plies may lie from a shallower one, or INFINITE_SCORE if nothing is to be pruned.
inline int margin(int depth, int shallow, int empties) {
#ifdef EVALSMITH_HAS_PROBCUT
    static float deviations[61][61][2];
    int beyond = std::max(depth - empties, 0), deep = depth - beyond;
    float &deviation = deviations[empties][deep][shallow > 0];
    if (deviation == 0) deviation = float(evalsmith_deviation(empties, shallow, deep));
    if (beyond < CERTAIN) return int((PROBCUT + 0.6 * beyond) * deviation * POINT);
#else
    (void)depth, (void)shallow, (void)empties;
#endif
    return INFINITE_SCORE;
}

// ProbCut, for the null window above alpha: 1 if the score is likely to be above it, -1 if not, and 0 if that is unsure.
int predict(int depth, int alpha, int ply, int empties) {
    // The shallow search ends on the same side's move.
    int deep = std::min(depth, empties), shallow = deep * 7 / 32 * 2 + deep % 2;
    int wide = margin(depth, 0, empties);
    if (wide == INFINITE_SCORE) return 0;

    // The static value picks the side to test, and may make the test needless or hopeless. In the last two plies it decides alone.
    int lead = evaluate() - alpha, side = lead > 0 ? 1 : -1;
    if (deep <= 2) return std::abs(lead) > wide * 3 / 4 ? side : 0;
    if (std::abs(lead) > (shallow ? wide * 3 / 2 : wide)) return side;
    int narrow = margin(depth, shallow, empties), bound = alpha + side * narrow;
    if (shallow == 0 || std::abs(lead) < narrow / 4 || std::abs(bound) >= 64 * POINT) return 0;
    return (search(shallow, bound, bound + 1, ply) > bound) == (lead > 0) ? side : 0;
}

// A move ranks by how little room it leaves, and by a shallow search where that repays its cost.
void rank_moves(const int *moves, int *ranks, int count, int depth, int alpha, int ply, int empties) {
    bool is_solving = depth >= empties;
    int shallow = std::max(is_solving ? (empties - 17) / 3 : (depth - 7) / 3, 0);
    uint64_t own = position().own, other = position().other;
    for (int i = 0; i < count; i++) {
        uint64_t flips = evalsmith_flips(own, other, moves[i]);
        uint64_t gained = own ^ flips ^ 1ULL << moves[i], left = other ^ flips;
        int room = 8 * count_replies(left, gained) + evalsmith_count(evalsmith_frontier(gained, left));
        ranks[i] = -room * (is_solving ? POINT / 3 : POINT / 12);
        if (is_solving ? empties <= UNEVALUATED_SQUARES : depth <= 2) continue;
        play(moves[i]);
        ranks[i] -= search(shallow, -alpha - 24 * POINT, -alpha + 10 * POINT, ply + 1);
        undo();
    }
}

// The last ply needs no table. The move that was good enough last time goes first.
int search_leaves(int *moves, int count, int beta, int empties) {
    static int killers[61];
    std::swap(*moves, *std::find(moves, moves + count - 1, killers[empties]));
    int best = -INFINITE_SCORE;
    for (int i = 0; i < count && best < beta; i++) {
        play(moves[i]);
        best = std::max(best, -evaluate());
        undo();
        if (best >= beta) killers[empties] = moves[i];
    }
    return best;
}

// Principal variation search: after the first move, a null window tries to show that a move is no better.
int search(int depth, int alpha, int beta, int ply) {
    int empties = empty_squares();
    if (ply > 0 && depth >= empties && empties <= LAST_SQUARES) {
        // The window in whole discs, rounded outwards.
        int low = int(std::floor(double(alpha) / POINT)), high = int(std::ceil(double(beta) / POINT));
        return POINT * solve(position().own, position().other, empties, low, high);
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

    // The last two plies cost less than a look in the table.
    bool is_stored = depth > 2;
    uint64_t hash = evalsmith_game_hash(&game);
    Entry known = is_stored ? table.find(hash) : UNKNOWN;
    if (ply > 0 && known.depth >= depth && known.settles(alpha, beta)) return known.score;
    if (ply > 0 && beta - alpha == 1)
        if (int side = predict(depth, alpha, ply, empties)) return side > 0 ? beta : alpha;
    if (ply > 0 && depth == 1) return search_leaves(moves, count, beta, empties);

    // The table's move usually settles the node, and then the others need no ranks.
    int best_move = ply == 0 ? root_move : known.move;
    int *expected = std::find(moves, moves + count, best_move);
    int unranked = expected != moves + count || count == 1;
    if (expected != moves + count) std::swap(*moves, *expected);

    int best = -INFINITE_SCORE, floor = alpha;
    for (int place = 0; place < count && best < beta; place++) {
        if (place == unranked) rank_moves(moves + place, ranks + place, count - place, depth, floor, ply, empties);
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
    if (is_stored && depth >= known.depth) table.store(hash, depth, best_move, best, alpha, beta);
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
