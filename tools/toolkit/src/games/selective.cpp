// ---- Wins, and late moves ----

// The score of a game that is won at the root. One that is so many plies away scores that much less.
const int WIN = 30000;
const int MAX_PLY = 120;

inline bool is_decided(int score) { return std::abs(score) > 100 * POINT; }

// The table counts a win's distance from the node, and the search from the root.
inline int shift_win(int score, int plies) { return !is_decided(score) ? score : score > 0 ? score + plies : score - plies; }

// Moves are left out, so a win or a loss is believed only once the search is well beyond it.
int next_depth(int depth, int score) { return depth >= WIN - std::abs(score) + 4 ? 0 : depth + 1; }

// The reduction, by the depth in plies and the move's place in the order; and the moves to search, by the depth.
int reductions[64][64], breadths[64];

// The reductions have the unit of `reduction`.
void set_selectivity(double reduction, double breadth) {
    for (int plies = 0; plies < 64; plies++) {
        breadths[plies] = int(std::ceil(breadth * (3 + std::pow(plies, 1.5))));
        for (int place = 0; place < 64; place++)
            reductions[plies][place] = int(reduction * std::log(std::max(plies, 1)) * std::log(place + 1));
    }
}
