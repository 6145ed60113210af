static evalsmith_weight evalsmith_weights[EVALSMITH_WEIGHTS];

/* For each value of the next 11 bits: the byte whose code they begin with, times 16, plus that code's length. */
static inline void evalsmith_make_code_table(uint16_t *table, const uint8_t *lengths) {
    for (int length = 1, next = 0; length <= 11; length++, next *= 2)
        for (int byte = 0; byte < 256; byte++) {
            int code = 0;
            if (lengths[byte] != length) continue;
            for (int bit = 0; bit < length; bit++) code = 2 * code + (next >> bit & 1);
            for (; code < 2048; code += 1 << length) table[code] = (uint16_t)(16 * byte + length);
            next++;
        }
}

/* The text above is in base 64. Each row of 32 weights has its class, and then, unless that is 0, its weights in the
 * Huffman code of that class. */
static inline void evalsmith_load(void) {
    static uint16_t tables[16][2048];
    const char *letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t parts = sizeof evalsmith_packed / sizeof *evalsmith_packed, place = 0;
    uint8_t digit[128] = {0}, *bytes = (uint8_t *)calloc(parts * 3000 + 8, 1), *next = bytes;
    if (!bytes) abort();
    for (int i = 0; i < 64; i++) digit[(int)letters[i]] = (uint8_t)i;
    for (size_t part = 0; part < parts; part++)
        for (const unsigned char *text = (const unsigned char *)evalsmith_packed[part]; *text; text += 4, next += 3) {
            int word = digit[text[0]] << 18 | digit[text[1]] << 12 | digit[text[2]] << 6 | digit[text[3]];
            next[0] = (uint8_t)(word >> 16), next[1] = (uint8_t)(word >> 8), next[2] = (uint8_t)word;
        }
    for (int code = 0; code < 16; code++) evalsmith_make_code_table(tables[code], evalsmith_code_lengths + 256 * code);
    for (long row = 0; row < EVALSMITH_WEIGHTS; row += 32) {
        uint64_t bits;
        int kind;
        memcpy(&bits, bytes + place / 8, 8);
        kind = tables[0][bits >> place % 8 & 2047];
        place += kind % 16;
        for (int first = 0; kind >= 16 && first < 32; first += 4) {
            memcpy(&bits, bytes + place / 8, 8);
            bits >>= place % 8;
            for (int i = first; i < first + 4; i++) {
                unsigned entry = tables[kind / 16][bits & 2047];
                evalsmith_weights[row + i] = (evalsmith_weight)(entry / 16);
                bits >>= entry % 16;
                place += entry % 16;
            }
        }
    }
    free(bytes);
}
