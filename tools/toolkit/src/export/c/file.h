static evalsmith_weight evalsmith_weights[EVALSMITH_WEIGHTS];

/* The file holds the weights as they are, with the low byte first. */
static inline void evalsmith_load(void) {
    FILE *file = fopen(EVALSMITH_FILE, "rb");
    if (!file || fread(evalsmith_weights, sizeof evalsmith_weights, 1, file) != 1 || fgetc(file) != EOF) {
        fprintf(stderr, "error: %s: %s\n", EVALSMITH_FILE, file ? "these are not this header's weights" : "cannot open the weights");
        exit(1);
    }
    fclose(file);
}
