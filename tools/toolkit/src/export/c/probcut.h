/* For ProbCut: the standard deviation, in discs, of a search of `deep` plies around one of `shallow` plies.
 * A shallow score that is 1.5 of these outside the window predicts the deep one's failure about 93 times in 100. */
#define EVALSMITH_HAS_PROBCUT 1
static inline double evalsmith_deviation(int empties, int shallow, int deep) {
    const double *c = evalsmith_error_model;
    double early = (double)empties / EVALSMITH_MAX_PLY, seen = shallow / (shallow + 8.0);
    double gap = deep > shallow ? deep - shallow : 0, unseen = gap / (gap + 4);
    double power = c[0] + early * (c[1] + early * (c[2] + early * c[3])) + c[4] * seen + (c[5] + c[6] * early) * unseen + c[7] * (deep >= empties);
    /* exp(power), with no need to link a library. */
    double result = 1 + power / 65536;
    for (int i = 0; i < 16; i++) result *= result;
    return result;
}
