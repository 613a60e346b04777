#pragma once

#include <array>
#include <span>

#include "ocellus/optics/optics.hpp"

namespace ocellus::board {

struct Term {
  double start = 0;
  double least = -HUGE_VAL;
  double most = HUGE_VAL;
};

inline constexpr int kMostTerms = 5;
using Shape = std::array<double, kMostTerms>;

/// A model as numbers to fit. Its terms are in order of importance, so that any first few of them
/// make a model too.
struct Family {
  /// The intrinsics' focal lengths are in pixels a radian, at the centre.
  Optics (*make)(Intrinsics intrinsics, const Shape& shape);
  std::array<Term, kMostTerms> terms;
  double widest_angle = std::numbers::pi;  ///< From the axis. It is not worth trying beyond this.
};

/// A family, and how many of its terms are free.
struct Model {
  const Family* family = nullptr;
  int terms = 0;

  [[nodiscard]] int parameters() const { return 4 + terms; }
};

/// All that are tried, with the fewest terms first.
[[nodiscard]] std::span<const Model> candidate_models();

/// The unified model, which is a fair likeness of any lens or mirror, with 1 to 5 terms.
[[nodiscard]] Model general_model(int terms);

/// A model with values.
class Lens {
 public:
  Lens(Model model, double focal, Vec2 centre);

  [[nodiscard]] Optics optics() const;
  [[nodiscard]] Model model() const { return model_; }
  [[nodiscard]] double focal() const { return focal_; }

  /// Keeps the centre and the focal lengths, and within a family the terms that both models have.
  [[nodiscard]] Lens as(Model model) const;

  /// Changes each parameter. All are scaled so that a change of 1 is a large one.
  [[nodiscard]] Lens moved(std::span<const double> step) const;

  /// With its terms brought within their limits.
  [[nodiscard]] Lens limited() const;

 private:
  Model model_;
  double focal_;
  double aspect_ = 1;
  Vec2 centre_;
  Shape shape_{};
};

}  // namespace ocellus::board
