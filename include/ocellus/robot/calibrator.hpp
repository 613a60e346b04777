#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ocellus/calibrate/geometry_learning.hpp"
#include "ocellus/calibrate/options.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/core/result.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

struct Calibration {
  Profile profile;
  std::vector<Label> learned;                ///< Classes learned from these frames.
  std::vector<Label> unseen;                 ///< The others.
  std::vector<Problem> problems;             ///< Each says what to do about it.
  std::vector<int> frames_used;              ///< Counted from 0, in the order that they were added.
  std::optional<GeometryLearning> geometry;  ///< If these frames taught it.
};

/// Learns a profile from frames, with no labels. Memory stays bounded however many are added: it
/// keeps small copies of an evenly spread few dozen.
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

  /// Classes that these frames do not show keep the colours that they have in `previous`. Its
  /// optics are kept if they came from a board or a file, and so is all of its geometry
  /// if these frames teach none.
  [[nodiscard]] Result<Calibration> finish(const Profile* previous = nullptr) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
