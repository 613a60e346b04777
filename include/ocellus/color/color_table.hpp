#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "ocellus/core/image.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// The class of every colour, at six bits a channel of RGB.
class ColorTable {
 public:
  static constexpr unsigned kBits = 6;
  static constexpr std::size_t kCells = std::size_t{1} << (3 * kBits);

  /// Red is the most significant, blue the least.
  [[nodiscard]] static constexpr std::size_t cell_of(Rgb color) {
    return (std::size_t{color.r} >> 2U << 12U) | (std::size_t{color.g} >> 2U << 6U) |
           (std::size_t{color.b} >> 2U);
  }

  /// The colour in the middle of a cell.
  [[nodiscard]] static constexpr Rgb color_of(std::size_t cell) {
    const auto level = [](std::size_t bits) {
      return static_cast<std::uint8_t>((bits & 63U) * 4 + 2);
    };
    return {level(cell >> 12U), level(cell >> 6U), level(cell)};
  }

  [[nodiscard]] Label operator[](Rgb color) const { return cells_[cell_of(color)]; }
  [[nodiscard]] std::span<Label> cells() { return cells_; }
  [[nodiscard]] std::span<const Label> cells() const { return cells_; }

  friend bool operator==(const ColorTable&, const ColorTable&) = default;

 private:
  std::vector<Label> cells_ = std::vector<Label>(kCells, kUnknown);
};

}  // namespace ocellus
