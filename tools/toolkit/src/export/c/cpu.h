/* AVX2 is used where the CPU has it, whatever the compiler's flags. Define EVALSMITH_PORTABLE to do without.
 * GCC for Windows misaligns such vectors on the stack. */
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(__CYGWIN__) && !defined(EVALSMITH_PORTABLE)
#include <immintrin.h>
#define EVALSMITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define EVALSMITH_LOAD(place) _mm256_loadu_si256((const __m256i *)(place))
#define EVALSMITH_STORE(place, vector) _mm256_storeu_si256((__m256i *)(place), vector)
__attribute__((const, noinline, unused)) static int evalsmith_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
/* Calls name_avx2 or name_portable. */
#define EVALSMITH_KERNEL(name, arguments) (evalsmith_has_avx2() ? name##_avx2 arguments : name##_portable arguments)
/* Makes name_avx2 of name_portable, with all that it calls inlined. */
#define EVALSMITH_CLONE(type, name, parameters, arguments) \
    EVALSMITH_AVX2 __attribute__((flatten)) static inline type name##_avx2 parameters { \
        if (!evalsmith_has_avx2()) __builtin_unreachable(); \
        return name##_portable arguments; \
    }
#else
#define EVALSMITH_KERNEL(name, arguments) name##_portable arguments
#define EVALSMITH_CLONE(type, name, parameters, arguments)
#endif

/* At -O2, g++ keeps a short loop's vectors in memory unless it is asked to unroll it. */
#if defined(__GNUC__) && __GNUC__ >= 8
#define EVALSMITH_PRAGMA(text) _Pragma(#text)
#define EVALSMITH_UNROLL(times) EVALSMITH_PRAGMA(GCC unroll times)
#else
#define EVALSMITH_UNROLL(times)
#endif
