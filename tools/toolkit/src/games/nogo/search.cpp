// ---- Alpha-beta ----

// Points a ply below and above the window at which a node is not searched, up to so many plies from the leaves.
const double FUTILITY = 3.0;
const double REVERSE_FUTILITY = 1.8;
const int FUTILITY_DEPTH = 6;
// Plies less for a late move, times the logarithms of the depth and of its place.
const double REDUCTION = 0.8;
// Plies less for each logit that a move ranks below the best.
const double UNLIKELY = 0.4;
// Scales how many moves a node searches.
const double BREADTH = 1.2;
