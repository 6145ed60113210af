// ---- Monte Carlo tree search ----
//
// Early on there are too many moves for alpha-beta. This search grows a tree towards the moves that look best, with the
// evaluation in place of playouts. A slide and its arrow are separate steps of the tree.

// The share of the game's plies from which alpha-beta takes over.
const double SWITCH = 0.68;
// The constant of the UCB score: more gives the worse moves more visits.
const double EXPLORATION = 0.064;
// Children in play, times the square root of the visits.
const double WIDENING = 1.15;
// The share of a node's worth that is its minimax value. The rest is its mean.
const double MINIMAX = 0.7;
// What a step loses in the UCB score, times the logarithm of its place in the policy. It fades with the visits.
const double PROGRESSIVE_BIAS = 0.025;
// For slides and for arrows: how many a node keeps; how many it evaluates for each two in play; and what one loses in
// the queue to come into play, times the logarithm of its place.
const int KEPT[2] = {24, 12};
const float EVALUATED[2] = {6.0f, 2.8f};
const float PRIOR[2] = {0.035f, 0.005f};

// Values are from 0 to 1, for the side that makes the step. Only a proof gives 0 or 1.
const float NOT_EVALUATED = -1;

struct Node {
    // A slide is a whole move too, with its arrow on the square that it left.
    int move;
    int first_child, visits;
    float mean, minimax;
    uint8_t children;
    bool has_all_children;
};

std::vector<Node> tree;
float log_of_place[EVALSMITH_MAX_STEPS];

// It levels off slowly, so that a side that is far ahead still tells its moves apart.
const float SPAN = 22 * POINT;

float value_of(int score) { return std::abs(score) == WIN ? score > 0 : 0.5f + 0.5f * score / (SPAN + std::abs(score)); }

int score_of(float value) {
    float lead = 2 * value - 1;
    return std::abs(lead) == 1 ? int(lead) * WIN : int(SPAN * lead / (1 - std::abs(lead)));
}

// Gives a node the policy's best steps as children. A level is the number of steps from the root.
void expand(Node &node, int level) {
    int moves[EVALSMITH_MAX_STEPS], ranks[EVALSMITH_MAX_STEPS];
    int count = level % 2 ? evalsmith_game_rank_arrows(&game, node.move, moves, ranks) : evalsmith_game_rank_slides(&game, moves, ranks);
    int kept = level < 2 ? count : std::min(count, KEPT[level % 2]);
    node.first_child = int(tree.size());
    node.children = uint8_t(kept);
    node.has_all_children = kept == count;
    for (int place = 0; place < kept; place++)
        tree.push_back(Node{evalsmith_pick(moves, ranks, count, place), 0, 0, 0, NOT_EVALUATED, 0, false});
}

// The child to visit: a newcomer if there is room for one, and otherwise that with the highest UCB score.
Node &choose_child(const Node &node, int level) {
    float visits = node.visits + 1.0f;
    float reach = float(EXPLORATION) * std::sqrt(std::log(visits));
    int width = int(1 + WIDENING * std::sqrt(visits)), in_play = 0;
    int horizon = level < 2 ? node.children : int(EVALUATED[level % 2] * std::max(width, 2) / 2) + (width > 1);
    Node *children = &tree[node.first_child], *best = children, *newcomer = nullptr;
    float best_score = -9, best_promise = -9;
    for (int place = 0; place < node.children && place < horizon; place++) {
        Node &child = children[place];
        if (child.minimax == NOT_EVALUATED) {
            play(child.move);
            child.minimax = value_of(-evaluate());
            undo();
        }
        if (child.minimax == 1) return child;
        if (child.minimax == 0) {
            // A step that is proven to lose makes way for another.
            horizon++;
        } else if (child.visits == 0) {
            float promise = child.minimax - PRIOR[level % 2] * log_of_place[place];
            if (promise > best_promise) newcomer = &child, best_promise = promise;
        } else {
            float worth = float(MINIMAX) * child.minimax + float(1 - MINIMAX) * child.mean;
            float score = worth + (reach - float(PROGRESSIVE_BIAS) * log_of_place[place]) / std::sqrt(float(child.visits));
            if (score > best_score) best = &child, best_score = score;
            in_play++;
        }
    }
    return newcomer && in_play < width ? *newcomer : *best;
}

// The value of a node's best child. It is no proven loss while some step has not been looked at.
float best_child_value(const Node &node) {
    float best = 0;
    int place = 0;
    for (; place < node.children && tree[node.first_child + place].minimax != NOT_EVALUATED; place++)
        best = std::max(best, tree[node.first_child + place].minimax);
    return node.has_all_children && place == node.children ? best : std::max(best, 1e-4f);
}

void add_visit(Node &node, float value) {
    node.visits++;
    node.mean += (value - node.mean) / node.visits;
}

// Goes down from a node until it reaches a new move, and returns that move's value for the side that makes this step.
float visit(Node &node, int level) {
    bool is_new = node.children == 0;
    if (is_new) expand(node, level);
    Node &child = choose_child(node, level);
    float value;
    if (level % 2 == 0) {
        value = 1 - visit(child, level + 1);
        node.minimax = 1 - best_child_value(node);
    } else {
        if (is_new || child.minimax == 0 || child.minimax == 1) {
            value = child.minimax;
            add_visit(child, value);
            count_node();
        } else {
            play(child.move);
            value = visit(child, level + 1);
            undo();
        }
        node.minimax = best_child_value(node);
    }
    add_visit(node, value);
    return value;
}

// A proven win, or else the most visited child that is no proven loss.
const Node &favourite(const Node &node) {
    auto merit = [](const Node &child) { return child.minimax == 1 ? 2e9 : child.minimax == 0 ? -1.0 : child.visits; };
    const Node *children = &tree[node.first_child];
    return *std::max_element(children, children + node.children, [&](const Node &a, const Node &b) { return merit(a) < merit(b); });
}

// A depth of n allows about 256 * 2^n nodes.
Result grow_tree(size_t bytes) {
    for (int place = 0; place < EVALSMITH_MAX_STEPS; place++) log_of_place[place] = std::log(place + 1.0f);
    // The tree never outgrows this, so references to its nodes stay good.
    tree.reserve(bytes / sizeof(Node));
    tree.assign(1, Node{NO_MOVE, 0, 0, 0, 0.5f, 0, false});
    Node &root = tree[0];
    while (root.minimax != 0 && root.minimax != 1 && tree.size() + 2 * EVALSMITH_MAX_STEPS < tree.capacity()) {
        visit(root, 0);
        if (stopped || nodes >= 256LL << std::min(MAX_DEPTH, 40)) break;
    }
    const Node &slide = favourite(root);
    return Result{slide.children ? favourite(slide).move : slide.move, score_of(slide.minimax), int(std::log2(nodes / 256.0 + 1))};
}

Result think(int first_move) {
    size_t bytes = size_t(MEGABYTES) << 20;
    table.allocate(bytes / 8);
    bool is_late = evalsmith_arrows(evalsmith_game_board(&game)) >= SWITCH * EVALSMITH_MAX_PLY;
    return is_late ? deepen(first_move, 3 * POINT) : grow_tree(bytes / 8 * 7);
}
