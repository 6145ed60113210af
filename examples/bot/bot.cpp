// A plain alpha-beta Reversi bot for Botzone's JSON interaction. docs/your-own-bot.md improves it step by step.
//
//   g++ -O2 bot.cpp              weights set by hand
//   g++ -O2 -DFITTED bot.cpp     the same features, with weights.h from `evalsmith fit`
//   g++ -O2 -DEXPORTED bot.cpp   evalsmith.h from `evalsmith export`
//
//   ./bot [DEPTH [MOBILITY]]     plays
//   ./bot features               adds a column for each feature to the CSV on its input
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

#if defined(FITTED)
#include "weights.h"
#elif defined(EXPORTED)
#include "evalsmith.h"
#endif

// Rows from the top: 1 for Black, -1 for White and 0 for an empty square.
using Board = std::array<int, 64>;
const int PASS = -1;
int depth = 4;
double mobility = 1.0;

// Counts the discs that a move turns, and turns them if `after` is given.
int flips(const Board &board, int square, int mover, Board *after = nullptr) {
    int count = 0;
    for (int way = 0; way < 9 && !board[square]; way++) {
        int dx = way % 3 - 1, dy = way / 3 - 1, x = square % 8 + dx, y = square / 8 + dy, run = 0;
        auto disc = [&] { return x < 0 || y < 0 || x > 7 || y > 7 ? 0 : board[8 * y + x]; };
        for (; disc() == -mover; x += dx, y += dy) run++;
        if (disc() != mover) continue;
        count += run;
        for (int step = 0; after && run && step <= run; step++) (*after)[square + step * (8 * dy + dx)] = mover;
    }
    return count;
}

std::vector<int> moves(const Board &board, int mover) {
    std::vector<int> legal;
    for (int square = 0; square < 64; square++)
        if (flips(board, square, mover)) legal.push_back(square);
    return legal;
}

Board play(const Board &board, int square, int mover) {
    Board after = board;
    if (square != PASS) flips(board, square, mover, &after);
    return after;
}

// Each feature is the mover's count less the opponent's, but for the last.
const char *const NAMES = "corners,x_squares,c_squares,edges,discs,mobility,frontier,tempo";
enum { CORNERS, X_SQUARES, C_SQUARES, EDGES, DISCS, MOBILITY, FRONTIER, TEMPO, FEATURES };

std::array<int, FEATURES> features(const Board &board, int mover) {
    std::array<int, FEATURES> values{};
    for (int square = 0; square < 64; square++) {
        int x = square % 8, y = square / 8, own = board[square] * mover;
        int inset_x = std::min(x, 7 - x), inset_y = std::min(y, 7 - y);
        bool by_open_corner = inset_x < 2 && inset_y < 2 && !board[y / 4 * 56 + x / 4 * 7], is_exposed = false;
        if (inset_x + inset_y == 0) values[CORNERS] += own;
        else if (by_open_corner) values[inset_x == inset_y ? X_SQUARES : C_SQUARES] += own;
        else if (!inset_x || !inset_y) values[EDGES] += own;
        for (int way = 0; way < 9 && own; way++) {
            int next_x = x + way % 3 - 1, next_y = y + way / 3 - 1;
            is_exposed |= next_x >= 0 && next_y >= 0 && next_x < 8 && next_y < 8 && !board[8 * next_y + next_x];
        }
        values[DISCS] += own;
        values[FRONTIER] += own * is_exposed;
        values[MOBILITY] += (flips(board, square, mover) > 0) - (flips(board, square, -mover) > 0);
    }
    values[TEMPO] = 1;
    return values;
}

double evaluate(const Board &board, int mover) {
#if defined(EXPORTED)
    return evalsmith_evaluate(board.data(), mover);
#else
#if defined(FITTED)
    const double *weight = weights[weights_stage(60 - std::count(board.begin(), board.end(), 0))];
#else
    const double weight[FEATURES] = {10, -5, -2, 1, 0.2, mobility, 0, 0};
#endif
    auto values = features(board, mover);
    double score = 0;
    for (int feature = 0; feature < FEATURES; feature++) score += weight[feature] * values[feature];
    return score;
#endif
}

double search(const Board &board, int mover, int plies, double alpha, double beta, int *best = nullptr) {
    if (plies == 0 && std::count(board.begin(), board.end(), 0)) return evaluate(board, mover);
    std::vector<int> legal = moves(board, mover);
    if (legal.empty() && moves(board, -mover).empty())
        return 1000.0 * (std::count(board.begin(), board.end(), mover) - std::count(board.begin(), board.end(), -mover));
    if (legal.empty()) return -search(board, -mover, plies, -beta, -alpha);
    for (int square : legal) {
        double score = -search(play(board, square, mover), -mover, plies - 1, -beta, -alpha);
        if (score > alpha && best) *best = square;
        alpha = std::max(alpha, score);
        if (alpha >= beta) break;
    }
    return alpha;
}

// The moves in some JSON text, each an object with an x and a y.
std::vector<int> moves_in(const std::string &text) {
    std::vector<int> found;
    auto number = [&](size_t key) { return std::atoi(text.c_str() + text.find(':', key) + 1); };
    for (size_t x = 0, y = 0; (x = text.find("\"x\"", x + 1)) != std::string::npos;) {
        y = text.find("\"y\"", y + 1);
        found.push_back(number(x) < 0 ? PASS : 8 * number(y) + number(x));
    }
    return found;
}

std::vector<int> list_in(const std::string &text, const char *key) {
    size_t start = text.find(key);
    return start == std::string::npos ? std::vector<int>() : moves_in(text.substr(start, text.find(']', start) - start));
}

void add_features() {
    std::string line;
    std::getline(std::cin, line);
    std::cout << line << ',' << NAMES << '\n';
    while (std::getline(std::cin, line)) {
        Board board;
        for (int square = 0; square < 64; square++) board[square] = (line[square] == 'X') - (line[square] == 'O');
        std::cout << line;
        for (int value : features(board, line[65] == 'X' ? 1 : -1)) std::cout << ',' << value;
        std::cout << '\n';
    }
}

int main(int count, char **arguments) {
    std::ios::sync_with_stdio(false);
    if (count > 1 && arguments[1] == std::string("features")) return add_features(), 0;
    if (count > 1) depth = std::max(1, std::atoi(arguments[1]));
    if (count > 2) mobility = std::atof(arguments[2]);
    Board board{};
    board[28] = board[35] = 1, board[27] = board[36] = -1;
    int mover = 0;
    // The first line has the game so far. A bot that is kept running then gets one request on each.
    for (std::string line; std::getline(std::cin, line);) {
        std::vector<int> requests = mover ? moves_in(line) : list_in(line, "\"requests\"");
        std::vector<int> responses = list_in(line, "\"responses\"");
        if (requests.empty()) continue;
        if (!mover) mover = requests[0] == PASS ? 1 : -1;
        for (size_t turn = 0; turn < requests.size(); turn++) {
            board = play(board, requests[turn], -mover);
            if (turn < responses.size()) board = play(board, responses[turn], mover);
        }
        int best = PASS;
        search(board, mover, depth, -1e9, 1e9, &best);
        board = play(board, best, mover);
        std::cout << "{\"response\":{\"x\":" << (best < 0 ? -1 : best % 8) << ",\"y\":" << (best < 0 ? -1 : best / 8) << "}}\n"
                  << ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<" << std::endl;
    }
}
