static evalsmith_weight evalsmith_weights[EVALSMITH_WEIGHTS];

/* A binary range decoder over the base 64 text above. */
typedef struct {
    uint32_t low, high, code, bits;
    int count;
    long letter;
} evalsmith_decoder;

static inline uint32_t evalsmith_next_byte(evalsmith_decoder *decoder) {
    for (; decoder->count < 8; decoder->count += 6, decoder->letter++) {
        int letter = evalsmith_packed[decoder->letter / 4000][decoder->letter % 4000];
        int digit = letter >= 'a' ? letter - 'a' + 26 : letter >= 'A' ? letter - 'A' : letter >= '0' ? letter - '0' + 52 : 62 + (letter == '/');
        decoder->bits = decoder->bits << 6 | (uint32_t)digit;
    }
    decoder->count -= 8;
    return decoder->bits >> decoder->count & 255;
}

/* `chance` is that of a 1, out of 65536, and learns from the bit. */
static inline int evalsmith_next_bit(evalsmith_decoder *decoder, uint32_t *chance) {
    uint32_t middle = decoder->low + (uint32_t)((uint64_t)(decoder->high - decoder->low) * *chance >> 16);
    int bit = decoder->code <= middle;
    if (bit) decoder->high = middle, *chance += (65535 - *chance) >> 6;
    else decoder->low = middle + 1, *chance -= *chance >> 6;
    while ((decoder->low ^ decoder->high) >> 24 == 0) {
        decoder->low <<= 8;
        decoder->high = decoder->high << 8 | 255;
        decoder->code = decoder->code << 8 | evalsmith_next_byte(decoder);
    }
    return bit;
}

/* Each weight is stored as its change since the stage before: first its number of bits, then the bits. */
static inline void evalsmith_load(void) {
    evalsmith_decoder decoder = {0, 0xffffffff, 0, 0, 0, 0};
    uint32_t lengths[18][18], digits[18][18];
    int last_length = 0;
    for (int i = 0; i < 18 * 18; i++) lengths[i / 18][i % 18] = digits[i / 18][i % 18] = 32768;
    for (int i = 0; i < 4; i++) decoder.code = decoder.code << 8 | evalsmith_next_byte(&decoder);
    for (long i = 0; i < EVALSMITH_WEIGHTS; i++) {
        int length = 0;
        long code = 1;
        while (evalsmith_next_bit(&decoder, &lengths[last_length][length])) length++;
        for (int place = length - 1; place >= 0; place--) code = 2 * code + evalsmith_next_bit(&decoder, &digits[length][place]);
        code = code % 2 ? code / 2 : -code / 2;
        evalsmith_weights[i] = (evalsmith_weight)(i < EVALSMITH_STRIDE ? code : code + evalsmith_weights[i - EVALSMITH_STRIDE]);
        last_length = length;
    }
}
