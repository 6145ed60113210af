// ---- Alpha-beta ----

// The score of a won game. No estimate reaches it, so it is a proof at any depth.
const int WIN = 100 * POINT;
// Plies less for a late move, times the logarithms of the depth and of the move's place.
const double REDUCTION = 0.8;
// Points a ply outside the window at which the static value stands, in the last three plies.
const double FUTILITY = 6.0;

// For each side, how often each move has refuted a position. Moves that are equal modulo 4093 share an entry.
int history[2][4093];

inline int &history_of(int move) { return history[evalsmith_game_mover(&game) > 0][move % 4093]; }

int reduction(int depth, int place) {
    static std::vector<double> logarithms;
    for (int n = int(logarithms.size()); n <= std::max(depth, place + 1); n++) logarithms.push_back(std::log(std::max(n, 1)));
    return int(REDUCTION * logarithms[depth] * logarithms[place + 1]);
}

// Above the last ply, the static value of each move repays its cost.
void rank_moves(const int *moves, int *ranks, int count, int depth) {
    for (int i = 0; i < count; i++) {
        ranks[i] = history_of(moves[i]);
        if (depth == 1) continue;
        play(moves[i]);
        ranks[i] = ranks[i] / 128 - evaluate();
        undo();
    }
}

// Principal variation search: after the first move, a null window tries to show that a move is no better.
int search(int depth, int alpha, int beta, int ply) {
    static int move_lists[EVALSMITH_MAX_PLY + 1][EVALSMITH_MAX_MOVES], rank_lists[EVALSMITH_MAX_PLY + 1][EVALSMITH_MAX_MOVES];
    if (depth <= 0 || evalsmith_game_is_over(&game)) return evaluate();

    uint64_t hash = evalsmith_game_hash(&game);
    Entry known = table.find(hash);
    bool is_proven = std::abs(known.score) == WIN;
    if (ply > 0 && (known.depth >= depth || is_proven) && known.settles(alpha, beta)) return known.score;
    if (ply > 0 && depth <= 3 && beta - alpha == 1 && alpha > -WIN && beta < WIN) {
        int value = evaluate(), margin = int(FUTILITY * POINT * depth);
        if (value - margin >= beta || value + margin <= alpha) return value;
    }

    // The table's move usually settles the node, and then the others need no ranks.
    int *moves = move_lists[ply], *ranks = rank_lists[ply];
    int count = evalsmith_game_choices(&game, moves);
    int best_move = ply == 0 ? root_move : known.move;
    int *expected = std::find(moves, moves + count, best_move);
    int unranked = expected != moves + count;
    if (unranked) std::swap(*moves, *expected);

    int best = -INFINITE_SCORE, floor = alpha;
    for (int place = 0; place < count && best < std::min(beta, WIN); place++) {
        if (place == unranked) rank_moves(moves + place, ranks + place, count - place, depth);
        int move = place < unranked ? moves[0] : evalsmith_pick(moves, ranks, count, place);
        int reduced = depth - 1 - reduction(depth, place);
        play(move);
        int score = floor + 1;
        if (place > 0 && depth > 1) {
            score = -search(reduced, -floor - 1, -floor, ply + 1);
            if (score > floor && reduced < depth - 1) score = -search(depth - 1, -floor - 1, -floor, ply + 1);
        }
        if (place == 0 || depth == 1 || (score > floor && score < beta)) score = -search(depth - 1, -beta, -floor, ply + 1);
        undo();
        if (stopped) return 0;
        best = std::max(best, score);
        if (score > floor) {
            floor = score;
            best_move = move;
            if (ply == 0) root_move = move;
        }
        // The nearer an entry is to 16384, the less it grows.
        int bonus = std::min(64 * depth * depth, 4096) / (score >= beta ? 1 : -2);
        history_of(move) += bonus - history_of(move) * std::abs(bonus) / 16384;
    }
    table.store(hash, depth, best_move, best, alpha, beta);
    return best;
}

int next_depth(int depth, int score) { return std::abs(score) == WIN ? 0 : depth + 1; }
