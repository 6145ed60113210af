static evalsmith_weight evalsmith_weights[EVALSMITH_WEIGHTS];

/* The text above lists the changes from stage to stage, each with the gap before it, in base 90. The 72 commonest
 * pairs take one letter and the other listed ones two. After the last letter, a pair is spelt out in five. */
static inline void evalsmith_load(void) {
    int digit[128] = {0};
    evalsmith_weight *next = evalsmith_weights;
    for (int letter = '#'; letter <= '~'; letter++) digit[letter] = letter - '#' - (letter > '?') - (letter > '\\');
    for (size_t part = 0; part < sizeof evalsmith_packed / sizeof *evalsmith_packed; part++)
        for (const unsigned char *text = (const unsigned char *)evalsmith_packed[part]; *text;) {
            int first = digit[text[0]], is_long = first >= 72, pair = first + is_long * ((first - 72) * 89 + digit[text[1]]);
            if (first == 89) {
                next += digit[text[1]] * 90 + digit[text[2]];
                *next++ = (evalsmith_weight)((digit[text[3]] * 90 + digit[text[4]]) * 90 + digit[text[5]] - 65536);
                text += 6;
            } else {
                next += evalsmith_gaps[pair];
                *next++ = (evalsmith_weight)evalsmith_changes[pair];
                text += 1 + is_long;
            }
        }
    for (long i = EVALSMITH_STRIDE; i < EVALSMITH_WEIGHTS; i++) evalsmith_weights[i] = (evalsmith_weight)(evalsmith_weights[i] + evalsmith_weights[i - EVALSMITH_STRIDE]);
}
