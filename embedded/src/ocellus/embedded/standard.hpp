#pragma once

// The little that these headers need of the standard library, which AVR does not have.

#ifdef __AVR__
#include <math.h>
#else
// Some Arduino cores define these as macros, which the standard headers cannot bear.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("abs")
#pragma push_macro("round")
#undef min
#undef max
#undef abs
#undef round
#include <array>
#include <cmath>
#include <initializer_list>
#pragma pop_macro("round")
#pragma pop_macro("abs")
#pragma pop_macro("max")
#pragma pop_macro("min")
#endif
#include <stddef.h>
#include <stdint.h>

namespace ocellus {
namespace embedded {

#ifdef __AVR__
template <class T, size_t N>
struct Array {
  T values[N];

  T& operator[](size_t index) { return values[index]; }
  const T& operator[](size_t index) const { return values[index]; }
  const T* data() const { return values; }
  const T* begin() const { return values; }
  const T* end() const { return values + N; }
};

inline float remainder(float x, float y) { return x - y * floor(x / y + 0.5F); }
#else
template <class T, size_t N>
using Array = std::array<T, N>;

using std::cos;
using std::fabs;
using std::fmax;
using std::remainder;
using std::sin;
#endif

}  // namespace embedded
}  // namespace ocellus
