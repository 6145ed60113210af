// A plain alpha-beta Gomoku bot for Botzone's JSON interaction. docs/your-own-bot.md improves it step by step.
//
//   g++ -O2 gomoku.cpp              weights set by hand
//   g++ -O2 -DFITTED gomoku.cpp     the same features, with weights.h and order.h from `evalsmith fit`
//   g++ -O2 -DEXPORTED gomoku.cpp   the scores and the policy of evalsmith.h, from `evalsmith export`
//
//   ./mine                          plays
//   ./mine features                 adds a column for each feature of a position to the CSV on its input
//   ./mine moves                    the same for a move, in the CSV of `export --moves`
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

const int SIZE = 15, DEPTH = 3, BREADTH = 8;
// It has to be above every estimate, whatever their units.
const double WIN = 1e9;

// A feature counts the windows of five points that have so many stones of one side, and none of the other's.
const char *const NAMES = "own1,own2,own3,own4,other1,other2,other3,other4";
using Features = std::array<int, 8>;

#if defined(FITTED)
#include "weights.h"
namespace order {
#include "order.h"
}
#else
const double weights[1][8] = {{1, 10, 100, 1000, -1, -10, -100, -1000}};
namespace order {
const double weights[1][8] = {{1, 10, 100, 10000, 1, 10, 100, 1000}};
}
#endif

#if defined(EXPORTED)
#include "evalsmith.h"
evalsmith_game game;
#endif

// Rows from the top: 1 for Black, -1 for White and 0 for an empty point.
int board[SIZE * SIZE];

// Counts the windows that begin so many steps before a point, from 0 to `most_steps`.
void count_windows(int point, int most_steps, int mover, Features &counts) {
    const int ways[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    auto is_inside = [](int x, int y) { return x >= 0 && y >= 0 && x < SIZE && y < SIZE; };
    for (auto way : ways)
        for (int steps = 0; steps <= most_steps; steps++) {
            int x = point % SIZE - steps * way[0], y = point / SIZE - steps * way[1], own = 0, other = 0;
            if (!is_inside(x, y) || !is_inside(x + 4 * way[0], y + 4 * way[1])) continue;
            for (int i = 0; i < 5; i++, x += way[0], y += way[1]) {
                own += board[y * SIZE + x] == mover;
                other += board[y * SIZE + x] == -mover;
            }
            if (own && !other && own < 5) counts[own - 1]++;
            if (other && !own && other < 5) counts[other + 3]++;
        }
}

Features of_position(int mover) {
    Features counts{};
    for (int point = 0; point < SIZE * SIZE; point++) count_windows(point, 0, mover, counts);
    return counts;
}

Features of_move(int point, int mover) {
    Features counts{};
    count_windows(point, 4, mover, counts);
    return counts;
}

double weigh(const double *weight, const Features &counts) {
    double sum = 0;
    for (size_t i = 0; i < counts.size(); i++) sum += weight[i] * counts[i];
    return sum;
}

void play(int point, int mover) {
    board[point] = mover;
#if defined(EXPORTED)
    evalsmith_game_play(&game, point);
#endif
}

void take_back(int point) {
    board[point] = 0;
#if defined(EXPORTED)
    evalsmith_game_undo(&game);
#endif
}

double evaluate(int mover) {
#if defined(EXPORTED)
    (void)mover;
    return evalsmith_game_score(&game);
#else
    return weigh(weights[0], of_position(mover));
#endif
}

// The moves with their ranks, the best first.
std::vector<std::pair<double, int>> ranked_moves(int mover) {
    std::vector<std::pair<double, int>> ranked;
#if defined(EXPORTED)
    int moves[EVALSMITH_MAX_MOVES], ranks[EVALSMITH_MAX_MOVES];
    for (int i = 0, count = evalsmith_game_rank(&game, moves, ranks); i < count; i++) ranked.push_back({ranks[i], moves[i]});
    (void)mover;
#else
    for (int point = 0; point < SIZE * SIZE; point++) {
        if (board[point]) continue;
        // A five or its block is no choice, so the fitted order has never seen one.
        Features counts = of_move(point, mover);
        double urgency = counts[3] ? 2 * WIN : counts[7] ? WIN : point == SIZE * SIZE / 2 ? 1e-6 : 0;
        ranked.push_back({urgency + weigh(order::weights[0], counts), point});
    }
#endif
    std::sort(ranked.rbegin(), ranked.rend());
    ranked.resize(std::min<size_t>(ranked.size(), BREADTH));
    return ranked;
}

double search(int mover, int plies, double alpha, double beta, int *best = nullptr) {
    if (plies == 0) return evaluate(mover);
    auto ranked = ranked_moves(mover);
    for (auto move : ranked) {
        double score = WIN + plies;
        if (!of_move(move.second, mover)[3]) {
            play(move.second, mover);
            score = -search(-mover, plies - 1, -beta, -alpha);
            take_back(move.second);
        }
        if (score > alpha && best) *best = move.second;
        alpha = std::max(alpha, score);
        if (alpha >= beta) break;
    }
    return ranked.empty() ? 0 : alpha;
}

// A row begins with the board, the side to move as a letter and as a word, and for a move its x and y.
void add_features(bool of_moves) {
    std::string line;
    std::getline(std::cin, line);
    std::cout << line << ',' << NAMES << '\n';
    while (std::getline(std::cin, line)) {
        for (int point = 0; point < SIZE * SIZE; point++) board[point] = (line[point] == 'X') - (line[point] == 'O');
        int mover = line[SIZE * SIZE + 1] == 'X' ? 1 : -1;
        char *rest = &line[line.find(',', line.find(',') + 1) + 1];
        int x = int(std::strtol(rest, &rest, 10)), y = std::atoi(rest);
        std::cout << line;
        for (int count : of_moves ? of_move(y * SIZE + x, mover) : of_position(mover)) std::cout << ',' << count;
        std::cout << '\n';
    }
}

// The points in the JSON list under a key. Black's first request is negative.
std::vector<int> points_in(const std::string &text, const char *key) {
    std::vector<int> points;
    size_t start = text.find(key), end = text.find(']', start);
    auto number = [&](const char *name) { return std::atoi(text.c_str() + text.find(':', text.find(name, start)) + 1); };
    while ((start = text.find('{', start + 1)) < end) points.push_back(number("\"y\"") * SIZE + number("\"x\""));
    return points;
}

int main(int count, char **arguments) {
    std::ios::sync_with_stdio(false);
    if (count > 1) return add_features(arguments[1] == std::string("moves")), 0;
#if defined(EXPORTED)
    evalsmith_game_start(&game);
#endif
    std::string line;
    std::getline(std::cin, line);
    std::vector<int> requests = points_in(line, "\"requests\""), responses = points_in(line, "\"responses\"");
    int mover = requests.at(0) < 0 ? 1 : -1, best = 0;
    for (size_t turn = 0; turn < requests.size(); turn++) {
        if (requests[turn] >= 0) play(requests[turn], -mover);
        if (turn < responses.size()) play(responses[turn], mover);
    }
    search(mover, DEPTH, -9 * WIN, 9 * WIN, &best);
    std::cout << "{\"response\":{\"x\":" << best % SIZE << ",\"y\":" << best / SIZE << "}}" << std::endl;
}
