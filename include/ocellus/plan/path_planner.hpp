#pragma once

#include <cstdint>
#include <memory>

#include "ocellus/core/result.hpp"
#include "ocellus/plan/route.hpp"

namespace ocellus {

enum class PlanMethod {
  kSeeded,     ///< Evolution, with the exact route among its children in every cycle.
  kExact,      ///< The shortest route. It takes obstacles to stand still, and has no memory.
  kEvolution,  ///< As on a microcontroller.
};

struct PlanOptions {
  PlanMethod method = PlanMethod::kSeeded;
  /// How much shorter a route must be, in metres, to be worth passing something on the other side.
  /// With less, noise makes the robot dither.
  double loyalty = 0.15;
  std::uint64_t seed = 0;
};

/// Finds routes among discs that may move, round keep-out areas and within bounds. It allocates
/// nothing once warm. A scene is refused, with the entry named, for NaN, a negative size, bounds
/// that are inside out, or too many obstacles.
class PathPlanner {
 public:
  explicit PathPlanner(const PlanOptions& options = {});
  PathPlanner(PathPlanner&&) noexcept;
  PathPlanner& operator=(PathPlanner&&) noexcept;
  ~PathPlanner();

  /// The next cycle of a drive: one generation, bred from the last cycle's routes. The route lasts
  /// until the next call.
  [[nodiscard]] Result<const Route*> plan(const PlanScene& scene);

  /// Forgets earlier cycles, and breeds until the route has settled.
  [[nodiscard]] Result<const Route*> plan_afresh(const PlanScene& scene);

 private:
  class Work;
  std::unique_ptr<Work> work_;
};

}  // namespace ocellus
