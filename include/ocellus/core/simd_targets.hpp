#pragma once

// Which instruction sets Highway compiles for. This must come before any of its headers.

#if defined(__x86_64__) || defined(__i386__)
// AVX-512 with byte compression, which is left out unless it is asked for.
#define HWY_WANT_AVX3_DL
#else
// Highway's run-time test for NEON also demands AES, which the Raspberry Pi 4 lacks. Every 64-bit
// Arm processor has NEON, so there is nothing to choose.
#define HWY_COMPILE_ONLY_STATIC
#endif
