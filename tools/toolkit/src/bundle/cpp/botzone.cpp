// ---- A turn ----

// The moves of the game so far.
std::vector<int> played;

// The book's move, the only move, or else the search's.
Result choose_move() {
#ifdef HAS_SWAP
    if (played.size() <= SWAP_STONES) return open_game(int(played.size()), played.empty() ? NO_MOVE : played[0]);
#endif
#ifdef EVALSMITH_HAS_BOOK
    int from_book = evalsmith_game_book_move(&game);
    if (from_book != NO_MOVE) return Result{from_book, 0, 0};
#endif
    static int moves[EVALSMITH_MAX_MOVES], ranks[EVALSMITH_MAX_MOVES];
    int count = evalsmith_game_rank(&game, moves, ranks);
    if (count == 0) evalsmith_game_moves(&game, moves);
    if (count <= 1) return Result{moves[0], 0, 0};
    table.next_turn();
    return think(evalsmith_pick(moves, ranks, count, 0));
}

// ---- Botzone ----
//
// A move is an x and a y for each of its squares. All are -1 for a pass, and in the request that asks Black to begin.

typedef std::vector<int> Coordinates;
const size_t NUMBERS = sizeof KEYS / sizeof *KEYS;
const int SQUARES = EVALSMITH_SIZE * EVALSMITH_SIZE;

Coordinates coordinates_of(int move) {
    Coordinates numbers;
    for (size_t left = NUMBERS / 2; left > 0; left--, move >>= 8) {
        int square = left > 1 ? move & 255 : move;
        numbers.push_back(square == SQUARES ? -1 : square % EVALSMITH_SIZE);
        numbers.push_back(square == SQUARES ? -1 : square / EVALSMITH_SIZE);
    }
    return numbers;
}

// Sets `game` to the position after these moves. False if one of them is not legal.
bool replay(const std::vector<Coordinates> &moves) {
    static int legal[EVALSMITH_MAX_MOVES];
    evalsmith_game_start(&game);
    played.clear();
    for (size_t ply = moves[0][0] == -1; ply < moves.size(); ply++) {
        int move = 0;
        for (size_t i = 0; i < NUMBERS; i += 2) {
            int x = moves[ply][i], y = moves[ply][i + 1];
            if (x < -1 || x >= EVALSMITH_SIZE || (x >= 0 && (y < 0 || y >= EVALSMITH_SIZE))) return false;
            move |= (x == -1 ? SQUARES : y * EVALSMITH_SIZE + x) << 4 * i;
        }
#ifdef HAS_SWAP
        if (move == SWAP && played.size() == SWAP_STONES) {
            played.push_back(move);
            continue;
        }
#endif
#ifdef EVALSMITH_HAS_SPELLINGS
        move = evalsmith_game_as_listed(&game, move);
#endif
        played.push_back(move);
        if (!std::count(legal, legal + evalsmith_game_moves(&game, legal), move)) return false;
        evalsmith_game_play(&game, move);
    }
    return true;
}

// The text of the list that a JSON object has under `key`, or an empty one.
std::string json_list(const std::string &text, const std::string &key) {
    size_t start = std::string::npos;
    int depth = 0;
    for (size_t i = 0; i < text.size(); i++) {
        if (text[i] == '"') {
            size_t first = ++i;
            while (i < text.size() && text[i] != '"') i += text[i] == '\\' ? 2 : 1;
            if (depth == 1 && i < text.size() && text.compare(first, i - first, key) == 0 && text.find_first_not_of(" \t", i + 1) == text.find(':', i)) start = i;
        } else if (text[i] == '[' || text[i] == '{') {
            depth++;
        } else if ((text[i] == ']' || text[i] == '}') && --depth == 1 && start != std::string::npos) {
            return text.substr(start, i - start);
        }
    }
    return "";
}

// The moves in some JSON, or none if one lacks a number. A move may be an object, or a string that holds one.
std::vector<Coordinates> json_moves(std::string text) {
    text.erase(std::remove(text.begin(), text.end(), '\\'), text.end());
    std::vector<Coordinates> moves;
    for (size_t start = text.find('{'); start != std::string::npos; start = text.find('{', start + 1)) {
        std::string object = text.substr(start, text.find('}', start) - start);
        moves.push_back(Coordinates());
        for (const char *key : KEYS) {
            size_t colon = object.find(':', object.find('"' + std::string(key) + '"'));
            int number;
            if (colon == std::string::npos || std::sscanf(object.c_str() + colon + 1, "%4d", &number) != 1) return {};
            moves.back().push_back(number);
        }
    }
    return moves;
}

// The numbers of a line of the simple interaction, or none if it has anything else.
Coordinates simple_numbers(const std::string &line) {
    Coordinates numbers;
    int number, length;
    const char *rest = line.c_str();
    for (; std::sscanf(rest, "%9d%n", &number, &length) == 1; rest += length) numbers.push_back(number);
    return rest[std::strspn(rest, " \t\r")] ? Coordinates() : numbers;
}

// Lines that were read ahead.
std::vector<std::string> waiting;

// The next line that is not blank. False at the end of the input.
bool read_line(std::string &line) {
    if (!waiting.empty()) {
        line = waiting.back();
        waiting.pop_back();
        return true;
    }
    while (std::getline(std::cin, line))
        if (line.find_first_not_of(" \t\r") != std::string::npos) return true;
    return false;
}

// Brings `moves` up to date from a request: a whole game, or one more move for a bot that is kept running.
bool read_request(std::string line, bool is_simple, std::vector<Coordinates> &moves) {
    if (is_simple) {
        Coordinates numbers = simple_numbers(line);
        if (numbers.size() != 1) {
            moves.push_back(numbers);
            return numbers.size() == NUMBERS;
        }
        // The number of the turn, and then a line for each move.
        for (moves.clear(); int(moves.size()) < 2 * numbers[0] - 1;) {
            if (!read_line(line) || simple_numbers(line).size() != NUMBERS) return false;
            moves.push_back(simple_numbers(line));
        }
        return !moves.empty();
    }
    bool is_whole_game = !json_list(line, "requests").empty();
    std::vector<Coordinates> requests = json_moves(is_whole_game ? json_list(line, "requests") : line);
    std::vector<Coordinates> responses = json_moves(json_list(line, "responses"));
    if (requests.size() != responses.size() + 1) return false;
    if (is_whole_game) moves.clear();
    for (size_t turn = 0; turn < requests.size(); turn++) {
        moves.push_back(requests[turn]);
        if (turn < responses.size()) moves.push_back(responses[turn]);
    }
    return true;
}

void write_response(const Result &result, bool is_simple) {
    Coordinates numbers = coordinates_of(result.move);
    if (!is_simple) std::printf("{\"response\":{");
    for (size_t i = 0; i < NUMBERS; i++) {
        if (is_simple) std::printf("%s%d", i ? " " : "", numbers[i]);
        else std::printf("%s\"%s\":%d", i ? "," : "", KEYS[i], numbers[i]);
    }
    if (!is_simple) std::printf("},\"debug\":\"score %+.2f depth %d nodes %lld\"}", double(result.score) / POINT, result.depth, nodes);
    std::printf("\n");
}

// Whether the input is closed, as it is for a bot that may not keep running.
bool input_has_ended() {
#if defined(__unix__) || defined(__APPLE__)
    pollfd input = {0, POLLIN, 0};
    for (std::string line; waiting.empty() && poll(&input, 1, 5) > 0;) {
        if (!std::getline(std::cin, line)) return true;
        // Stored data may follow a game in the simple interaction.
        if (simple_numbers(line).size() == NUMBERS || json_moves(line).size() > 0) waiting.push_back(line);
    }
#endif
    return false;
}

int main() {
    evalsmith_game_start(&game);
    // Unpacking the weights counts towards the first turn.
    double start_up = cpu_milliseconds();
    std::vector<Coordinates> moves;
    for (std::string line; read_line(line);) {
        deadline = cpu_milliseconds() - start_up + MILLISECONDS;
        bool is_simple = line.find('{') == std::string::npos;
        std::vector<Coordinates> updated = moves;
        if (!read_request(line, is_simple, updated) || !replay(updated) || evalsmith_game_is_over(&game)) {
            // A line of stored data is no request, and gets no answer.
            if (is_simple && !moves.empty() && simple_numbers(line).size() != NUMBERS) continue;
            std::printf("{\"error\":\"expected a request with the legal moves of an unfinished game\"}\n");
            std::fflush(stdout);
            continue;
        }
        nodes = 0;
        stopped = false;
        Result result = choose_move();
        write_response(result, is_simple);
        if (!KEEP_RUNNING || (moves.empty() && input_has_ended())) break;
        std::printf(">>>BOTZONE_REQUEST_KEEP_RUNNING<<<\n");
        std::fflush(stdout);
        moves = updated;
        moves.push_back(coordinates_of(result.move));
        start_up = 0;
    }
}
