// ---- The swap ----
//
// White may answer the third stone by taking Black's side, so Black keeps its first stones level. The side to move has
// the same position before and after a swap, so `game` need not know of it.
#define HAS_SWAP 1

const int SWAP = EVALSMITH_POINT_COUNT;
const int SWAP_STONES = 3;

// Searches the position in so many milliseconds.
Result think_for(double milliseconds) {
    int moves[EVALSMITH_MAX_MOVES], ranks[EVALSMITH_MAX_MOVES];
    int count = evalsmith_game_rank(&game, moves, ranks);
    deadline = cpu_milliseconds() + milliseconds;
    stopped = false;
    return think(evalsmith_pick(moves, ranks, count, 0));
}

// The stone that leaves the most level position. Each round of searches tries the most level ones of the last.
Result most_level(double milliseconds) {
    int moves[EVALSMITH_MAX_MOVES];
    std::vector<Result> stones;
    for (int i = 0, count = evalsmith_game_moves(&game, moves); i < count; i++) {
        play(moves[i]);
        stones.push_back(Result{moves[i], -std::abs(evaluate()), 0});
        undo();
    }
    auto is_more_level = [](const Result &a, const Result &b) { return a.score > b.score; };
    for (size_t count : {32, 8, 3}) {
        std::stable_sort(stones.begin(), stones.end(), is_more_level);
        stones.resize(std::min(count, stones.size()));
        for (Result &stone : stones) {
            play(stone.move);
            Result reply = think_for(milliseconds / 3 / count);
            undo();
            stone = Result{stone.move, -std::abs(reply.score), reply.depth + 1};
        }
    }
    return *std::min_element(stones.begin(), stones.end(), is_more_level);
}

// The corner that is furthest from a stone.
int far_corner(int stone) {
    const int last = EVALSMITH_SIZE - 1;
    int x = 2 * (stone % EVALSMITH_SIZE) < last ? last : 0, y = 2 * (stone / EVALSMITH_SIZE) < last ? last : 0;
    return y * EVALSMITH_SIZE + x;
}

// The move after at most three stones and no swap. `first` is the first stone, if there is one.
Result open_game(int stones, int first) {
    // Each search runs a little over its time.
    double milliseconds = 0.9 * (deadline - cpu_milliseconds());
    if (stones % 2 == 0) return most_level(milliseconds);
    Result result = think_for(milliseconds);
    if (result.score >= 0) return result;
    // White will take Black's side, so its own stone should do nothing for the other.
    return Result{stones == SWAP_STONES ? SWAP : far_corner(first), -result.score, result.depth};
}
