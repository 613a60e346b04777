#pragma once

#include <array>

#include "ocellus/sim/vec3.hpp"

namespace ocellus::sim {

/// The floats in the widest vector. Whatever vector code reads or writes is padded to a multiple.
inline constexpr int kMostLanes = 16;

constexpr int padded(int count) { return (count + kMostLanes - 1) / kMostLanes * kMostLanes; }

/// Points or colours, laid out for vector code.
template <int kCount>
struct Columns {
  alignas(kMostLanes * sizeof(float)) std::array<float, kCount> x;
  std::array<float, kCount> y;
  std::array<float, kCount> z;

  [[nodiscard]] Vec3 operator[](int i) const { return {x[i], y[i], z[i]}; }

  void set(int i, Vec3 v) {
    x[i] = v.x;
    y[i] = v.y;
    z[i] = v.z;
  }
};

}  // namespace ocellus::sim
