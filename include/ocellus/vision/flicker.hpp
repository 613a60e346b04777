#pragma once

#include <memory>
#include <optional>

#include "ocellus/color/blobs.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// Notices lamps that flicker with the mains, as bands across the rows or as whole frames that
/// beat. It allocates nothing once warm.
class FlickerWatch {
 public:
  FlickerWatch();
  FlickerWatch(FlickerWatch&&) noexcept;
  FlickerWatch& operator=(FlickerWatch&&) noexcept;
  ~FlickerWatch();

  /// Takes successive frames of one camera, and gives a diagnosis for as long as they flicker.
  /// `grid` holds the frame's labels at `FloorOutline::step_for(frame.size)`.
  std::optional<FlickerDiagnosis> update(const ImageView& frame, double time,
                                         const LabelImage& grid, Label floor);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
