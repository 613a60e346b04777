#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ocellus/core/geometry.hpp"

namespace ocellus {

/// A grid that owns its values, row by row with no padding.
template <class T>
class Plane {
 public:
  Plane() = default;
  explicit Plane(Size size, T value = {}) { reset(size, value); }

  /// Resizes and fills, reusing the memory.
  void reset(Size size, T value = {}) {
    size_ = size;
    values_.assign(static_cast<std::size_t>(size.width) * size.height, value);
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] bool empty() const { return values_.empty(); }

  [[nodiscard]] T* row(int y) { return values_.data() + std::ptrdiff_t{y} * size_.width; }
  [[nodiscard]] const T* row(int y) const {
    return values_.data() + std::ptrdiff_t{y} * size_.width;
  }
  [[nodiscard]] T& operator()(int x, int y) { return row(y)[x]; }
  [[nodiscard]] const T& operator()(int x, int y) const { return row(y)[x]; }
  [[nodiscard]] std::span<T> values() { return values_; }
  [[nodiscard]] std::span<const T> values() const { return values_; }

  friend bool operator==(const Plane&, const Plane&) = default;

 private:
  Size size_;
  std::vector<T> values_;
};

/// 1 where a pixel is picked out, 0 elsewhere.
using Mask = Plane<std::uint8_t>;

}  // namespace ocellus
