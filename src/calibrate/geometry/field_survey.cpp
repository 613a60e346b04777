#include <algorithm>
#include <cmath>

#include "steps.hpp"

namespace ocellus {

FieldSurvey survey_field(const LineEvidence& evidence, const FrameStore& store,
                         const ColorLearning& colors, Solution described, Freedom freedom) {
  constexpr double kUsualDents = 0.004;
  constexpr double kClearGain = 0.04;
  constexpr double kClearMove = 0.012;
  constexpr double kTapingError = 0.005;
  // A mirror's dents must not pass for misplaced lines.
  if (auto* mirror = std::get_if<FreeForm>(&described.camera.optics);
      mirror != nullptr && freedom.optics) {
    allow_dents(*mirror);
    freedom.dents = kUsualDents;
  }
  Solution measured = described;
  settle(evidence, {freedom}, {1.3, 1}, described);
  settle(evidence, {freedom, true}, {4, 2, 1.3, 1}, measured);
  const bool more_explained =
      measured.support(evidence.views) > described.support(evidence.views) + kClearGain;
  const bool closer =
      polish(evidence, {freedom, true}, measured) < 0.75 * polish(evidence, {freedom}, described);
  const double reach = norm(LineMap(described.layout.lines()).corner());
  const bool moved = std::ranges::any_of(measured.layout.places, [&](const Layout::Place& place) {
    return std::abs(place.found - place.described) > kClearMove * reach;
  });
  const std::optional<Estimate> scale = scale_by_walls(evidence, store, colors, measured);
  const bool walls_differ = scale && std::abs(scale->value - 1) > 0.02 + 2 * scale->error;

  if (!(more_explained || closer) || !(moved || walls_differ)) {
    if (!walls_differ) return {.scale_error = kTapingError};
    // The lines have all their proportions, so they are likelier to be right than the walls.
    return {.scale_error = std::abs(scale->value - 1) / 2,
            .problem = walls_elsewhere(evidence.field, scale->value)};
  }
  if (!scale) return {std::move(measured), false, 2 * kTapingError};
  measured.layout.fix_scale(scale->value);
  measured.camera.mounting.position.z *= scale->value;
  measured.poses.clear();
  settle(evidence, {freedom, true}, {1.3, 1}, measured);
  polish(evidence, {freedom, true}, measured);
  return {std::move(measured), true, scale->error};
}

}  // namespace ocellus
