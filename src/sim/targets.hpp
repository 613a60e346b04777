#pragma once

#include "ocellus/core/simd_targets.hpp"

// These add nothing to arithmetic on floats, and would each be compiled once more.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL)
