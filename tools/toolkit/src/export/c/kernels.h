/* The arithmetic of a net. Every length is a multiple of 16, and that of an embedding one of 32. */

static inline int32_t evalsmith_clamp(int32_t number, int32_t low, int32_t high) {
    return number < low ? low : number > high ? high : number;
}

/* Adds these rows of a table to `sum`. */
static inline void evalsmith_count_rows_portable(int32_t *sum, const int8_t *table, int width, const int *rows, int count) {
    for (int first = 0; first < width; first += 32) {
        int16_t part[32] = {0};
        for (int index = 0; index < count; index++) {
            const int8_t *row = table + (long)rows[index] * width + first;
            for (int i = 0; i < 32; i++) part[i] = (int16_t)(part[i] + row[i]);
        }
        for (int i = 0; i < 32; i++) sum[first + i] += part[i];
    }
}

/* The same, with each row times its value. */
static inline void evalsmith_weigh_rows_portable(int32_t *sum, const int8_t *table, int width, const int *rows, const int16_t *values, int count) {
    for (int first = 0; first < width; first += 32) {
        int32_t part[32] = {0};
        for (int index = 0; index < count; index++) {
            const int8_t *row = table + (long)rows[index] * width + first;
            for (int i = 0; i < 32; i++) part[i] += row[i] * values[index];
        }
        for (int i = 0; i < 32; i++) sum[first + i] += part[i];
    }
}

static inline void evalsmith_narrow_portable(int16_t *out, const int32_t *in, int length, int32_t addend, int shift) {
    for (int i = 0; i < length; i++) out[i] = (int16_t)evalsmith_clamp((in[i] + addend) >> shift, -32768, 32767);
}

static inline void evalsmith_embed_portable(int16_t *x, const int16_t *sum, const int16_t *bias, int length, int shift) {
    for (int i = 0; i < length; i++) x[i] = (int16_t)(evalsmith_clamp(sum[i] + bias[i], -32768 >> shift, 32767 >> shift) * (1 << shift));
}

static inline void evalsmith_limit_portable(int16_t *x, int length, int16_t low, int16_t high) {
    for (int i = 0; i < length; i++) x[i] = (int16_t)evalsmith_clamp(x[i], low, high);
}

static inline void evalsmith_multiply_portable(int16_t *x, const int16_t *factors, int length, int shift) {
    for (int i = 0; i < length; i++) x[i] = (int16_t)evalsmith_clamp((x[i] * factors[i] + (1 << shift) / 2) >> shift, -32768, 32767);
}

/* The weights are by pair of inputs, then by unit, and then by which of the pair. */
static inline void evalsmith_dense_portable(int32_t *out, const int16_t *x, int inputs, int units, const int16_t *weights, const int32_t *bias) {
    for (int first = 0; first < units; first += 16) {
        int32_t part[16];
        memcpy(part, bias + first, sizeof part);
        for (int i = 0; i < inputs; i += 2) {
            const int16_t *pairs = weights + i * units + 2 * first;
            for (int unit = 0; unit < 16; unit++) part[unit] += x[i] * pairs[2 * unit] + x[i + 1] * pairs[2 * unit + 1];
        }
        memcpy(out + first, part, sizeof part);
    }
}

static inline int32_t evalsmith_dot_portable(const int16_t *x, const int16_t *weights, int length) {
    uint32_t sum = 0;
    for (int i = 0; i < length; i++) sum += (uint32_t)(x[i] * weights[i]);
    return (int32_t)sum;
}

/* The dot products of `x` with three rows, added up. */
static inline int32_t evalsmith_dot_three_portable(const int16_t *x, const int16_t *a, const int16_t *b, const int16_t *c, int length) {
    uint32_t sum = 0;
    for (int i = 0; i < length; i++) sum += (uint32_t)(x[i] * a[i]) + (uint32_t)(x[i] * b[i]) + (uint32_t)(x[i] * c[i]);
    return (int32_t)sum;
}

#ifdef EVALSMITH_AVX2
#define EVALSMITH_WIDEN(place) _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(place)))
#define EVALSMITH_ADD_TO(place, vector) EVALSMITH_STORE(place, _mm256_add_epi32(EVALSMITH_LOAD(place), vector))

EVALSMITH_AVX2 static inline void evalsmith_count_rows_avx2(int32_t *sum, const int8_t *table, int width, const int *rows, int count) {
    for (int first = 0; first < width; first += 32) {
        __m256i low = _mm256_setzero_si256(), high = low;
        EVALSMITH_UNROLL(8)
        for (int index = 0; index < count; index++) {
            const int8_t *row = table + (long)rows[index] * width + first;
            low = _mm256_add_epi16(low, EVALSMITH_WIDEN(row));
            high = _mm256_add_epi16(high, EVALSMITH_WIDEN(row + 16));
        }
        EVALSMITH_ADD_TO(sum + first, _mm256_cvtepi16_epi32(_mm256_castsi256_si128(low)));
        EVALSMITH_ADD_TO(sum + first + 8, _mm256_cvtepi16_epi32(_mm256_extracti128_si256(low, 1)));
        EVALSMITH_ADD_TO(sum + first + 16, _mm256_cvtepi16_epi32(_mm256_castsi256_si128(high)));
        EVALSMITH_ADD_TO(sum + first + 24, _mm256_cvtepi16_epi32(_mm256_extracti128_si256(high, 1)));
    }
}

/* It takes two rows at a time, so the list has to go on for one more, with the value 0. */
EVALSMITH_AVX2 static inline void evalsmith_weigh_rows_avx2(int32_t *sum, const int8_t *table, int width, const int *rows, const int16_t *values, int count) {
    for (int first = 0; first < width; first += 32) {
        __m256i a = _mm256_setzero_si256(), b = a, c = a, d = a;
        for (int index = 0; index < count; index += 2) {
            __m256i one = EVALSMITH_LOAD(table + (long)rows[index] * width + first);
            __m256i other = EVALSMITH_LOAD(table + (long)rows[index + 1] * width + first);
            __m256i low = _mm256_unpacklo_epi8(one, other), high = _mm256_unpackhi_epi8(one, other);
            __m256i both = _mm256_set1_epi32((int32_t)((uint16_t)values[index] | (uint32_t)(uint16_t)values[index + 1] << 16));
            a = _mm256_add_epi32(a, _mm256_madd_epi16(both, _mm256_cvtepi8_epi16(_mm256_castsi256_si128(low))));
            b = _mm256_add_epi32(b, _mm256_madd_epi16(both, _mm256_cvtepi8_epi16(_mm256_castsi256_si128(high))));
            c = _mm256_add_epi32(c, _mm256_madd_epi16(both, _mm256_cvtepi8_epi16(_mm256_extracti128_si256(low, 1))));
            d = _mm256_add_epi32(d, _mm256_madd_epi16(both, _mm256_cvtepi8_epi16(_mm256_extracti128_si256(high, 1))));
        }
        EVALSMITH_ADD_TO(sum + first, a);
        EVALSMITH_ADD_TO(sum + first + 8, b);
        EVALSMITH_ADD_TO(sum + first + 16, c);
        EVALSMITH_ADD_TO(sum + first + 24, d);
    }
}

EVALSMITH_AVX2 static inline void evalsmith_narrow_avx2(int16_t *out, const int32_t *in, int length, int32_t addend, int shift) {
    for (int i = 0; i < length; i += 16) {
        __m256i low = _mm256_srai_epi32(_mm256_add_epi32(EVALSMITH_LOAD(in + i), _mm256_set1_epi32(addend)), shift);
        __m256i high = _mm256_srai_epi32(_mm256_add_epi32(EVALSMITH_LOAD(in + i + 8), _mm256_set1_epi32(addend)), shift);
        EVALSMITH_STORE(out + i, _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xd8));
    }
}

EVALSMITH_AVX2 static inline void evalsmith_limit_avx2(int16_t *x, int length, int16_t low, int16_t high) {
    for (int i = 0; i < length; i += 16)
        EVALSMITH_STORE(x + i, _mm256_min_epi16(_mm256_max_epi16(EVALSMITH_LOAD(x + i), _mm256_set1_epi16(low)), _mm256_set1_epi16(high)));
}

EVALSMITH_AVX2 static inline void evalsmith_embed_avx2(int16_t *x, const int16_t *sum, const int16_t *bias, int length, int shift) {
    for (int i = 0; i < length; i += 16) {
        __m256i biased = _mm256_adds_epi16(EVALSMITH_LOAD(sum + i), EVALSMITH_LOAD(bias + i));
        biased = _mm256_max_epi16(biased, _mm256_set1_epi16((int16_t)(-32768 >> shift)));
        biased = _mm256_min_epi16(biased, _mm256_set1_epi16((int16_t)(32767 >> shift)));
        EVALSMITH_STORE(x + i, _mm256_slli_epi16(biased, shift));
    }
}

EVALSMITH_AVX2 static inline void evalsmith_multiply_avx2(int16_t *x, const int16_t *factors, int length, int shift) {
    __m256i half = _mm256_set1_epi32((1 << shift) / 2);
    for (int i = 0; i < length; i += 16) {
        __m256i low = _mm256_mullo_epi16(EVALSMITH_LOAD(x + i), EVALSMITH_LOAD(factors + i));
        __m256i high = _mm256_mulhi_epi16(EVALSMITH_LOAD(x + i), EVALSMITH_LOAD(factors + i));
        __m256i first = _mm256_srai_epi32(_mm256_add_epi32(_mm256_unpacklo_epi16(low, high), half), shift);
        __m256i second = _mm256_srai_epi32(_mm256_add_epi32(_mm256_unpackhi_epi16(low, high), half), shift);
        EVALSMITH_STORE(x + i, _mm256_packs_epi32(first, second));
    }
}

EVALSMITH_AVX2 static inline void evalsmith_dense_avx2(int32_t *out, const int16_t *x, int inputs, int units, const int16_t *weights, const int32_t *bias) {
    for (int first = 0; first < units; first += 16) {
        __m256i low = EVALSMITH_LOAD(bias + first), high = EVALSMITH_LOAD(bias + first + 8);
        EVALSMITH_UNROLL(8)
        for (int i = 0; i < inputs; i += 2) {
            const int16_t *pairs = weights + i * units + 2 * first;
            int32_t pair;
            memcpy(&pair, x + i, sizeof pair);
            low = _mm256_add_epi32(low, _mm256_madd_epi16(_mm256_set1_epi32(pair), EVALSMITH_LOAD(pairs)));
            high = _mm256_add_epi32(high, _mm256_madd_epi16(_mm256_set1_epi32(pair), EVALSMITH_LOAD(pairs + 16)));
        }
        EVALSMITH_STORE(out + first, low);
        EVALSMITH_STORE(out + first + 8, high);
    }
}

EVALSMITH_AVX2 static inline int32_t evalsmith_sum_lanes(__m256i lanes) {
    __m128i sum = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0x4e));
    return _mm_cvtsi128_si32(_mm_add_epi32(sum, _mm_shuffle_epi32(sum, 0xb1)));
}

EVALSMITH_AVX2 static inline int32_t evalsmith_dot_avx2(const int16_t *x, const int16_t *weights, int length) {
    __m256i sum = _mm256_setzero_si256();
    for (int i = 0; i < length; i += 16) sum = _mm256_add_epi32(sum, _mm256_madd_epi16(EVALSMITH_LOAD(x + i), EVALSMITH_LOAD(weights + i)));
    return evalsmith_sum_lanes(sum);
}

EVALSMITH_AVX2 static inline int32_t evalsmith_dot_three_avx2(const int16_t *x, const int16_t *a, const int16_t *b, const int16_t *c, int length) {
    __m256i sum = _mm256_setzero_si256();
    for (int i = 0; i < length; i += 16) {
        sum = _mm256_add_epi32(sum, _mm256_madd_epi16(EVALSMITH_LOAD(x + i), EVALSMITH_LOAD(a + i)));
        sum = _mm256_add_epi32(sum, _mm256_madd_epi16(EVALSMITH_LOAD(x + i), EVALSMITH_LOAD(b + i)));
        sum = _mm256_add_epi32(sum, _mm256_madd_epi16(EVALSMITH_LOAD(x + i), EVALSMITH_LOAD(c + i)));
    }
    return evalsmith_sum_lanes(sum);
}
#endif
