#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ocellus/calibrate/geometry_learning.hpp"
#include "ocellus/calibrate/options.hpp"
#include "ocellus/color/light.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// One of a profile's lights after a calibration.
struct CalibratedLight {
  std::vector<int> frames;     ///< Those of `frames_used` under it. None if it is kept from before.
  std::vector<Label> learned;  ///< Classes learned from those frames.
  std::vector<Label>
      unseen;      ///< The others. For a kept light, the classes that it has no colour for.
  LogColor shift;  ///< From the first light to this one.
};

struct Calibration {
  Profile profile;
  std::vector<Label> learned;                ///< Classes learned from these frames.
  std::vector<Label> unseen;                 ///< The others.
  std::vector<Problem> problems;             ///< Each says what to do about it.
  std::vector<int> frames_used;              ///< Counted from 0, in the order that they were added.
  std::optional<GeometryLearning> geometry;  ///< If these frames taught it.
  std::vector<CalibratedLight> lights;       ///< As `Profile::palette_at` counts.
};

/// Learns a profile from frames, with no labels. Memory stays bounded however many are added: it
/// keeps small copies of an evenly spread few dozen. Frames under clearly different lights, in any
/// order, give a palette for each light.
///
///     Calibrator calibrator(field, {});
///     for (const auto& frame : frames) calibrator.add(view_of(frame), "name");
///     const Result<Calibration> calibration = calibrator.finish();
class Calibrator {
 public:
  Calibrator(Field field, CalibrationOptions options);
  Calibrator(Calibrator&&) noexcept;
  Calibrator& operator=(Calibrator&&) noexcept;
  ~Calibrator();

  /// Refuses, by `name`, a frame that is grey or whose size is not the first one's. A blank one is
  /// left out.
  Result<> add(const ImageView& frame, std::string name);

  /// The lights of `previous` follow the new ones, except those that are learned again. Classes
  /// that these frames do not show keep the colours that they have there, adjusted to the light.
  /// Its optics are kept if they came from a board or a file, and so is all of its geometry if
  /// these frames teach none.
  [[nodiscard]] Result<Calibration> finish(const Profile* previous = nullptr) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
