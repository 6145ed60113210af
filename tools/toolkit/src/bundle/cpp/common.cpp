#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>
#if defined(__unix__) || defined(__APPLE__)
#include <poll.h>
#endif

#ifndef EVALSMITH_HAS_GAME
#error "this bot needs a 64-bit g++ or clang++"
#endif

// Scores are for the side to move, in 128ths of a point.
const int POINT = 128;
const int INFINITE_SCORE = 32000;
const int NO_MOVE = -1;

// The position. The search plays moves on it, and takes them back.
evalsmith_game game;

// What a search has found.
struct Result {
    int move, score, depth;
};

// ---- The clock ----

double deadline;
long long nodes;
// Once this is set, every search returns at once, and its score means nothing.
bool stopped;

// Botzone charges a bot for its CPU time.
double cpu_milliseconds() { return 1000.0 * std::clock() / CLOCKS_PER_SEC; }

// Reading the clock is slow, so only one node in 512 does it.
inline void count_node() {
    if (++nodes % 512 == 0 && cpu_milliseconds() >= deadline) stopped = true;
}

inline void play(int move) {
    evalsmith_game_play(&game, move);
    count_node();
}

inline void undo() { evalsmith_game_undo(&game); }

inline int evaluate() { return evalsmith_game_score(&game); }

// ---- The transposition table ----

// Whether the true score is at least the stored one, at most that, or both.
enum Bound { LOWER = 1, UPPER = 2, EXACT = 3 };

struct Entry {
    uint32_t check;
    int32_t move;
    int16_t score, depth;
    uint8_t bound, turn;

    // Whether its score answers a search with this window.
    bool settles(int alpha, int beta) const {
        return bound == EXACT || (bound == LOWER && score >= beta) || (bound == UPPER && score <= alpha);
    }
};

// What is known of a position that has no entry: no move and no bound.
const Entry UNKNOWN = {0, NO_MOVE, 0, -1, 0, 0};

// A position has two places: one keeps the deepest search of this turn, and the other the latest.
class Table {
  public:
    void allocate(size_t bytes) {
        if (entries) return;
        pairs = bytes / (2 * sizeof(Entry));
        // Unlike a vector's, this memory costs no time until it is used.
        entries = static_cast<Entry *>(std::calloc(2 * pairs, sizeof(Entry)));
        if (!entries) std::abort();
    }

    void next_turn() { turn++; }

    Entry find(uint64_t hash) const {
        const Entry *pair = pair_of(hash);
        for (int i = 0; i < 2; i++)
            if (pair[i].bound && pair[i].check == uint32_t(hash)) return pair[i];
        return UNKNOWN;
    }

    // `alpha` and `beta` are the window that the search began with.
    void store(uint64_t hash, int depth, int move, int score, int alpha, int beta) {
        if (stopped) return;
        Entry *pair = pair_of(hash);
        bool keeps_first = pair->turn == turn && pair->depth > depth && pair->check != uint32_t(hash);
        uint8_t bound = score >= beta ? LOWER : score <= alpha ? UPPER : EXACT;
        pair[keeps_first] = Entry{uint32_t(hash), move, int16_t(score), int16_t(depth), bound, turn};
    }

  private:
    Entry *pair_of(uint64_t hash) const { return entries + 2 * ((hash >> 32) * pairs >> 32); }

    Entry *entries = nullptr;
    uint64_t pairs = 0;
    uint8_t turn = 0;
} table;

// ---- Iterative deepening ----

// Returns the score if it is between alpha and beta, and otherwise a bound beyond them. `ply` is 0 at the root.
int search(int depth, int alpha, int beta, int ply);
// The depth to search after this one has given this score, or 0 if the result is certain.
int next_depth(int depth, int score);

// The root tries this move first, and replaces it when it finds a better one.
int root_move;

// Searches deeper and deeper until the time is up. Each search expects the score within `window` of the last one,
// and is repeated with a wider window if it is not (aspiration).
Result deepen(int first_move, int window) {
    Result result = {first_move, 0, 0};
    root_move = first_move;
    for (int depth = 1; depth > 0 && depth <= MAX_DEPTH && !stopped; depth = next_depth(depth, result.score)) {
        int margin = depth < 4 ? INFINITE_SCORE : window;
        int alpha = std::max(result.score - margin, -INFINITE_SCORE);
        int beta = std::min(result.score + margin, INFINITE_SCORE);
        while (true) {
            int score = search(depth, alpha, beta, 0);
            if (stopped) break;
            margin = std::min(2 * margin, INFINITE_SCORE);
            if (score <= alpha) {
                alpha = std::max(score - margin, -INFINITE_SCORE);
            } else if (score >= beta) {
                beta = std::min(score + margin, INFINITE_SCORE);
            } else {
                result.score = score;
                result.depth = depth;
                break;
            }
        }
    }
    result.move = root_move;
    return result;
}
