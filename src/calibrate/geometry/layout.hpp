#pragma once

#include <optional>
#include <vector>

#include "ocellus/core/least_squares.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus {

/// A field's lines, which may be found somewhere else than they are described. Lines that lie
/// equally far either side of an axis move together, and what lies between them stretches.
class Layout {
 public:
  /// A distance from the centre at which some lines run square to an axis.
  struct Place {
    bool is_x = true;
    double described = 0;
    double found = 0;
  };

  /// A line moves along its normal by `sign` times the change in `places[place]`.
  struct Hold {
    int place = 0;
    int sign = 0;
  };

  explicit Layout(Lines described);

  /// As found.
  [[nodiscard]] Lines lines() const;

  /// The field with its lines as found, to the millimetre. Landmarks move with them.
  [[nodiscard]] Field applied_to(Field field) const;

  /// Makes everything `scale` times as large, and holds the width there from now on.
  void fix_scale(double scale);

  /// `line` counts as `LineMatch::line` does.
  [[nodiscard]] Hold hold_of(int line, Vec2 normal) const;

  /// The cost of believing the description, whose unknowns start at `first`.
  double weigh_beliefs(int first, NormalEquations* equations) const;

  std::vector<Place> places;  ///< Those along x first, and the nearest first.

 private:
  [[nodiscard]] Vec2 as_found(Vec2 point) const;

  Lines described_;
  std::optional<double> half_width_;
};

}  // namespace ocellus
