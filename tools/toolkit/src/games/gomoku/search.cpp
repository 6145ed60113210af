// ---- Threats ----

// What `verdict` gives where the game is still open.
const int UNDECIDED = INFINITE_SCORE;

inline int own_threats(int threat) { return evalsmith_game_count_threats(&game, evalsmith_game_mover(&game), threat); }

inline int enemy_threats(int threat) { return evalsmith_game_count_threats(&game, -evalsmith_game_mover(&game), threat); }

// The score if the threats on the board settle it, or else UNDECIDED.
int verdict(int ply) {
    int win = WIN - ply;
    if (evalsmith_game_is_over(&game)) return evaluate() < 0 ? -win : 0;
    if (own_threats(EVALSMITH_MAKES_FIVE)) return win - 1;
    if (enemy_threats(EVALSMITH_MAKES_FIVE) > 1) return 2 - win;
    if (!enemy_threats(EVALSMITH_MAKES_FIVE) && own_threats(EVALSMITH_MAKES_OPEN_FOUR)) return win - 3;

    // A fork wins unless the opponent can interrupt it with fours. Under renju, Black's may end in a foul.
    bool has_fork = own_threats(EVALSMITH_MAKES_TWO_THREES) || own_threats(EVALSMITH_MAKES_FOUR_THREE);
    bool is_safe = !(EVALSMITH_RENJU && evalsmith_game_mover(&game) == 1);
    for (int threat = EVALSMITH_MAKES_FOUR; has_fork && threat <= EVALSMITH_MAKES_FIVE; threat++) is_safe &= !enemy_threats(threat);
    if (has_fork && is_safe) return win - 5;
    return ply >= MAX_PLY ? evaluate() : UNDECIDED;
}

// The point on which the opponent would make five, or NO_MOVE.
int forced_block() {
    int points[EVALSMITH_MAX_MOVES];
    return evalsmith_game_list_threats(&game, -evalsmith_game_mover(&game), EVALSMITH_MAKES_FIVE, points) ? points[0] : NO_MOVE;
}

// The static value, or more if a run of fours gives it. Each four has to be in line with the one before.
int quiescence(int alpha, int beta, int ply, int last_four, int enemy_four, int fours) {
    int best = verdict(ply);
    if (best != UNDECIDED) return best;
    int block = forced_block();
    if (block != NO_MOVE) {
        play(block);
        best = -quiescence(-beta, -alpha, ply + 1, enemy_four, block, fours);
        undo();
        return best;
    }
    best = evaluate();
    if (best >= beta || fours >= 10) return best;

    // Under renju any of White's fours may force a foul.
    int mover = evalsmith_game_mover(&game), moves[EVALSMITH_MAX_MOVES];
    int weakest = EVALSMITH_RENJU && mover == -1 ? EVALSMITH_MAKES_FOUR : EVALSMITH_MAKES_FOUR_PLUS;
    int count = evalsmith_game_list_threats(&game, mover, weakest, moves);
    for (int i = 0; i < count && best < beta; i++) {
        if (fours > 0 && !evalsmith_in_line(evalsmith_cell_of(moves[i]), evalsmith_cell_of(last_four))) continue;
        play(moves[i]);
        best = std::max(best, -quiescence(-beta, -std::max(alpha, best), ply + 1, enemy_four, moves[i], fours + 1));
        undo();
    }
    return best;
}

inline int quiescence(int alpha, int beta, int ply) { return quiescence(alpha, beta, ply, 0, 0, 0); }

// ---- Alpha-beta ----

// Depths count in eighths of a ply.
const int PLY = 8;
// Points a ply above and below the window at which a node is not searched.
const double FUTILITY = 4.0;
const double RAZORING = 8.0;
// Plies less for a late move, times the logarithms of the depth and of its place.
const double REDUCTION = 0.45;
// Plies less for each logit that a move ranks below the best.
const double UNLIKELY = 0.77;
// Scales how many moves a node searches.
const double BREADTH = 0.75;

// For each side, how often each move has refuted a position.
int history[2][EVALSMITH_MAX_MOVES];
// The static values along the current line, from two plies before the root.
int values[MAX_PLY + 3];

// Credits the move that has just refuted a node, and blames those before it.
void learn(const int *moves, int refutation, int plies) {
    int *own = history[evalsmith_game_mover(&game) > 0];
    for (int place = 0; place <= refutation; place++) {
        int bonus = std::min(60 * plies * (plies + 2), 4096) / (place == refutation ? 1 : -2);
        // The nearer an entry is to 16384, the less it grows.
        own[moves[place]] += bonus - own[moves[place]] * std::abs(bonus) / 16384;
    }
}

// Principal variation search. Moves that the policy thinks unlikely are searched less deep, or not at all.
int node(int depth, int alpha, int beta, int ply) {
    if (depth <= 0) return quiescence(alpha, beta, ply);
    if (ply > 0) {
        int score = verdict(ply);
        if (score != UNDECIDED) return score;
        if (WIN - ply <= alpha) return alpha;
        int block = forced_block();
        if (block != NO_MOVE) {
            values[ply + 2] = -values[ply + 1];
            play(block);
            score = -node(depth + PLY / 2, -beta, -alpha, ply + 1);
            undo();
            return score;
        }
    }

    bool is_principal = beta - alpha > 1 || ply == 0;
    uint64_t hash = evalsmith_game_hash(&game);
    Entry known = table.find(hash);
    known.score = int16_t(shift_win(known.score, -ply));
    if (!is_principal && (known.depth >= depth || is_decided(known.score)) && known.settles(alpha, beta)) return known.score;

    int value = values[ply + 2] = evaluate();
    bool is_improving = value > values[ply];
    bool is_threatened = enemy_threats(EVALSMITH_MAKES_OPEN_FOUR) > 0;
    if (!is_decided(known.score) && known.settles(value, value)) value = known.score;
    if (!is_principal && !is_decided(beta)) {
        // Far below the window, only a run of fours can help. Far above it, the static value stands.
        if (depth <= 3 * PLY && value + RAZORING * POINT * (depth + PLY) / PLY < beta) return quiescence(alpha, beta, ply);
        if (!is_threatened && value - FUTILITY * POINT * (depth - is_improving * PLY / 2) / PLY >= beta) return value;
    }

    // A rank is a logit in 128ths. The table's move goes first.
    int moves[EVALSMITH_MAX_MOVES], ranks[EVALSMITH_MAX_MOVES], top_rank = -1000000;
    int count = evalsmith_game_rank(&game, moves, ranks);
    int mover = evalsmith_game_mover(&game), best_move = ply == 0 ? root_move : known.move;
    for (int i = 0; i < count; i++) {
        ranks[i] += history[mover > 0][moves[i]] / 64;
        top_rank = std::max(top_rank, ranks[i]);
        if (moves[i] == best_move) ranks[i] = 1000000;
    }
    if (best_move == NO_MOVE && depth >= 4 * PLY) depth -= PLY / 2;

    // With no move to try, Black has only fouls.
    int best = ply + 2 - WIN, floor = alpha, plies = std::min(depth / PLY, 63);
    for (int place = 0; place < count; place++) {
        int move = evalsmith_pick(moves, ranks, count, place);
        int behind = std::max(top_rank - ranks[place], 0);
        int reduction = reductions[plies][std::min(place, 63)] + int(UNLIKELY * PLY * behind / 128);
        bool is_late = place >= breadths[plies] * (2 + is_improving + is_principal) / 3 || reduction > depth + 2 * PLY;
        if (is_late && ply > 0 && best >= -100 * POINT) break;
        reduction += is_principal ? -PLY * 3 / 4 : PLY / 4;

        // An answer to a three is nearly forced, so it uses less depth. A four only puts the answer off.
        bool is_answer = is_threatened && evalsmith_game_threat(&game, mover, move) < EVALSMITH_MAKES_FOUR;
        int below = depth - (is_answer ? PLY / 2 : PLY), score = floor + 1;
        play(move);
        if (place > 0 && reduction > 0 && below > 0) score = -node(std::max(below - reduction, std::min(below, PLY / 2)), -floor - 1, -floor, ply + 1);
        if (score > floor && (place > 0 || !is_principal)) score = -node(below, -floor - 1, -floor, ply + 1);
        if (score > floor && is_principal && (place == 0 || score < beta)) score = -node(below, -beta, -floor, ply + 1);
        undo();
        if (stopped) return 0;

        best = std::max(best, score);
        if (score <= floor) continue;
        floor = score;
        best_move = move;
        if (ply == 0) root_move = move;
        if (score >= beta) {
            learn(moves, place, plies);
            break;
        }
    }
    table.store(hash, depth, best_move, shift_win(best, ply), shift_win(alpha, ply), shift_win(beta, ply));
    return best;
}

int search(int depth, int alpha, int beta, int ply) { return node(depth * PLY, alpha, beta, ply); }

Result think(int first_move) {
    table.allocate(size_t(MEGABYTES) << 20);
    set_selectivity(REDUCTION * PLY, BREADTH);
    return deepen(first_move, 3 * POINT);
}
