// For loops over many elements.
#pragma once

// Compiles a function twice, and picks the form for wide registers where the processor has them.
#if defined(__x86_64__) && !defined(__clang__)
#define TFDIG_VECTORIZED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define TFDIG_VECTORIZED
#endif
