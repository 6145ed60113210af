// For each side, how often each move has refuted a position.
int history[2][64 * 256];

// Credits the move that has just refuted a node, and blames those before it.
void learn(const int *moves, int refutation, int depth) {
    int *own = history[evalsmith_game_mover(&game) > 0];
    for (int place = 0; place <= refutation; place++) {
        int bonus = std::min(64 * depth * depth, 4096) / (place == refutation ? 1 : -2);
        // The nearer an entry is to 16384, the less it grows.
        own[moves[place]] += bonus - own[moves[place]] * std::abs(bonus) / 16384;
    }
}

// Principal variation search. Moves that the policy thinks unlikely are searched less deep, or not at all.
int search(int depth, int alpha, int beta, int ply) {
    if (evalsmith_game_is_over(&game)) return evaluate() / (100 * POINT) * (WIN - ply);
    if (depth <= 0 || ply >= MAX_PLY) return evaluate();

    bool is_principal = beta - alpha > 1 || ply == 0;
    uint64_t hash = evalsmith_game_hash(&game);
    Entry known = table.find(hash);
    known.score = int16_t(shift_win(known.score, -ply));
    if (!is_principal && known.depth >= depth && known.settles(alpha, beta)) return known.score;
    if (!is_principal && !is_decided(beta) && depth <= FUTILITY_DEPTH) {
        int value = evaluate();
        if (!is_decided(known.score) && known.settles(value, value)) value = known.score;
        if (value - REVERSE_FUTILITY * POINT * depth >= beta || value + FUTILITY * POINT * depth <= alpha) return value;
    }

    // Ranks are in 128ths of a logit, and reductions in 128ths of a ply. The table's move goes first.
    int moves[EVALSMITH_MAX_MOVES], ranks[EVALSMITH_MAX_MOVES], top_rank = -1000000;
    int count = evalsmith_game_rank(&game, moves, ranks);
    int best_move = ply == 0 ? root_move : known.move;
    for (int i = 0; i < count; i++) {
        ranks[i] += history[evalsmith_game_mover(&game) > 0][moves[i]] / 64;
        top_rank = std::max(top_rank, ranks[i]);
        if (moves[i] == best_move) ranks[i] = 1000000;
    }
    // A node that no earlier iteration has reached is seldom important.
    if (best_move == NO_MOVE && depth >= 4) depth--;

    int best = -INFINITE_SCORE, floor = alpha, plies = std::min(depth, 63);
    for (int place = 0; place < count; place++) {
        int move = evalsmith_pick(moves, ranks, count, place);
        // A model with no policy ranks moves by their scores, which is too poor an order to leave any out.
        int unlikely = EVALSMITH_HAS_POLICY ? int(UNLIKELY * std::max(top_rank - ranks[place], 0)) : 0;
        bool is_late = EVALSMITH_HAS_POLICY && (place >= breadths[plies] || unlikely > 128 * (depth + 1));
        if (is_late && ply > 0 && best >= -100 * POINT) break;
        int reduction = (reductions[plies][std::min(place, 63)] + unlikely) / 128;

        int score = floor + 1;
        play(move);
        if (place > 0 && depth > 1) {
            score = -search(depth - 1 - reduction, -floor - 1, -floor, ply + 1);
            if (score > floor && reduction > 0) score = -search(depth - 1, -floor - 1, -floor, ply + 1);
        }
        if (place == 0 || depth == 1 || (score > floor && score < beta)) score = -search(depth - 1, -beta, -floor, ply + 1);
        undo();
        if (stopped) return 0;

        best = std::max(best, score);
        if (score <= floor) continue;
        floor = score;
        best_move = move;
        if (ply == 0) root_move = move;
        if (score >= beta) {
            learn(moves, place, depth);
            break;
        }
    }
    table.store(hash, depth, best_move, shift_win(best, ply), shift_win(alpha, ply), shift_win(beta, ply));
    return best;
}

Result think(int first_move) {
    table.allocate(size_t(MEGABYTES) << 20);
    set_selectivity(REDUCTION * 128, BREADTH);
    return deepen(first_move, 2 * POINT);
}
