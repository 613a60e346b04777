#include <algorithm>
#include <cmath>

#include "meter.hpp"
#include "ocellus/core/statistics.hpp"
#include "ocellus/robot/exposure.hpp"
#include "ocellus/vision/flicker.hpp"

namespace ocellus {
namespace {

/// A robot that turns at 3 rad/s smears what it sees by less than a degree in this time.
constexpr double kSharpTime = 0.005;
/// Beyond this, noise does more harm than blur.
constexpr double kModerateGain = 0.5;
constexpr double kBrightEnough = 0.94;
constexpr double kClipped = 1.08;

/// Settings in order of brightness, between which time changes by ratios and gain by steps.
using Path = std::vector<Exposure>;

Exposure along(const Path& path, double share) {
  const double place = share * static_cast<double>(path.size() - 1);
  const std::size_t leg = std::min(static_cast<std::size_t>(place), path.size() - 2);
  const Exposure& from = path[leg];
  const Exposure& to = path[leg + 1];
  const double part = place - static_cast<double>(leg);
  return {from.time == to.time ? from.time : from.time * std::pow(to.time / from.time, part),
          std::lerp(from.gain, to.gain, part)};
}

/// After the sensor's first problem every step does nothing, so that only the last need check.
class Chooser {
 public:
  Chooser(Sensor& sensor, const Field& field, const CalibrationOptions& options)
      : sensor_(sensor), field_(field), options_(options), dials_(sensor.dials()), meter_(field) {
    choice_.exposure.warmth = dials_.warmth.value_or(0.5);
  }

  Result<ExposureChoice> choose() {
    if (dials_.longest == 0 && !dials_.gain && !dials_.warmth) {
      note("no_controls",
           "The camera's exposure and white balance cannot be set. Colours hold only while they "
           "stay the same, so fix them by other means if it chooses them itself.");
      return choice_;
    }
    expose();
    if (find_field()) {
      expose();
      balance();
      // A ball that was clipped or discoloured before shows now.
      find_field();
      expose();
      cure_flicker();
    } else {
      note("exposure_by_frame",
           "No floor was found while the exposure was chosen, so it suits the whole frame.");
    }
    judge();
    if (failure_) return fail(*failure_);
    return choice_;
  }

 private:
  void note(std::string code, std::string message) {
    choice_.problems.push_back({std::move(code), std::move(message)});
  }

  std::optional<TimedFrame> look() {
    if (failure_) return std::nullopt;
    const Result<TimedFrame> frame = sensor_.frame();
    if (!frame) {
      failure_ = frame.error();
    } else if (size_.value_or(frame->image.size) != frame->image.size) {
      failure_ = {"mixed_sizes", "the camera changed the size of its frames"};
    } else {
      size_ = frame->image.size;
      return *frame;
    }
    return std::nullopt;
  }

  void set(const Exposure& exposure) {
    if (failure_) return;
    choice_.exposure = exposure;
    if (const Result<> done = sensor_.set(exposure); !done) failure_ = done.error();
  }

  double level() {
    const std::optional<TimedFrame> frame = look();
    return frame ? meter_.level(frame->image) : 1;
  }

  double level_at(const Exposure& exposure) {
    set({exposure.time, exposure.gain, choice_.exposure.warmth});
    return level();
  }

  bool find_field() {
    const std::optional<TimedFrame> frame = look();
    return frame && meter_.find_field(frame->image, options_);
  }

  [[nodiscard]] double gain(double wanted) const { return dials_.gain ? wanted : 0; }

  /// Settles on the brightest setting of a path that is not too bright, or else on its first.
  void search(const Path& path) {
    constexpr int kSteps = 8;
    double low = 0;
    double high = 1;
    for (int step = 0; step < kSteps; ++step) {
      const double middle = (low + high) / 2;
      const double found = level_at(along(path, middle));
      if (found >= kBrightEnough && found <= 1) return;
      (found > 1 ? high : low) = middle;
    }
    level_at(along(path, high == 1 ? high : low));
  }

  void expose() {
    if (const double now = size_ ? level() : 0; now >= kBrightEnough && now <= 1) return;
    const double sharp = std::clamp(kSharpTime, dials_.shortest, dials_.longest);
    search({{dials_.shortest, 0},
            {sharp, 0},
            {sharp, gain(kModerateGain)},
            {dials_.longest, gain(kModerateGain)},
            {dials_.longest, gain(1)}});
  }

  std::optional<double> cast_at(double warmth) {
    set({choice_.exposure.time, choice_.exposure.gain, warmth});
    const std::optional<TimedFrame> frame = look();
    return frame ? meter_.cast(frame->image) : std::nullopt;
  }

  void balance() {
    constexpr double kLeastEffect = 0.05;
    constexpr int kSteps = 6;
    if (!dials_.warmth) return;
    const double rise = cast_at(0.75).value_or(0) - cast_at(0.25).value_or(0);
    double low = 0;
    double high = 1;
    for (int step = 0; step < kSteps && std::abs(rise) > kLeastEffect; ++step) {
      const double middle = (low + high) / 2;
      (cast_at(middle).value_or(0) * rise > 0 ? high : low) = middle;
    }
    cast_at(std::abs(rise) > kLeastEffect ? (low + high) / 2 : *dials_.warmth);
  }

  std::optional<FlickerDiagnosis> flicker() {
    constexpr int kTwoBursts = 32;
    FlickerWatch watch;
    double last_time = 0;
    for (int i = 0; i < kTwoBursts; ++i) {
      const std::optional<TimedFrame> frame = look();
      if (!frame) break;
      if (i > 0 && frame->time > last_time) period_ = std::min(period_, frame->time - last_time);
      last_time = frame->time;
      const auto found = watch.update(frame->image, frame->time, meter_.grid(), field_.floor.color);
      if (found) return found;
    }
    return std::nullopt;
  }

  /// False if no whole number of half-cycles fits in a frame without clipping.
  bool expose_by(double half_cycle) {
    const int most = static_cast<int>(dials_.longest / half_cycle + 0.02);
    if (most < 1) return false;
    int count = 1;
    while (count < most && level_at({count * half_cycle, gain(kModerateGain)}) < kBrightEnough) {
      ++count;
    }
    if (level_at({count * half_cycle, 0}) > kClipped) --count;
    if (count == 0) return false;
    search({{count * half_cycle, 0}, {count * half_cycle, gain(1)}});
    return true;
  }

  std::vector<double> strips() {
    const std::optional<TimedFrame> frame = look();
    return frame ? meter_.strips(frame->image) : std::vector<double>{};
  }

  /// Where the frames keep step with the mains, bands stand still and pass for uneven light, until
  /// they creep. They give themselves away by vanishing under the cure.
  void cure_standing_bands() {
    constexpr double kLeastSwing = 0.04;
    const Exposure before = choice_.exposure;
    const std::vector<double> banded = strips();
    for (const double hertz : {100, 120}) {
      if (std::abs(std::remainder(hertz * period_, 1)) > 0.1 || !expose_by(1 / hertz)) continue;
      std::vector<double> change = strips();
      for (std::size_t i = 0; i < std::min(change.size(), banded.size()); ++i)
        change[i] -= banded[i];
      if (quantile(change, 0.9) - quantile(change, 0.1) < kLeastSwing || flicker()) continue;
      choice_.half_cycle = 1 / hertz;
      return;
    }
    set(before);
  }

  void cure_flicker() {
    const std::optional<FlickerDiagnosis> found = flicker();
    if (!found) return cure_standing_bands();
    const Exposure before = choice_.exposure;
    // The frame rate may not tell 50 Hz from 60, and a sensor's times may not be true.
    const bool sixty = found->exposure < 1.0 / 110;
    for (const double hertz : {sixty ? 120 : 100, sixty ? 100 : 120}) {
      if (!expose_by(1 / hertz) || flicker()) continue;
      choice_.half_cycle = 1 / hertz;
      return;
    }
    set(before);
    note("flicker",
         fmt::format("The lamps flicker by {:.0f}%. An exposure of 10 ms (8.33 ms on 60 Hz mains) "
                     "would cure that, but it is too bright, too long for the frame rate or not "
                     "kept to. Close the aperture, fit a grey filter, or lower the frame rate.",
                     100 * found->depth));
  }

  void judge() {
    constexpr double kDim = 0.5;
    constexpr double kBlurring = 0.0125;
    if (const double found = level(); found > kClipped) {
      note("too_bright",
           "The lines or the ball are clipped at the least exposure, or the camera ignores its "
           "controls. Close the aperture, or fit a grey filter.");
    } else if (found < kDim) {
      note("too_dark",
           "The frames are dark at the most exposure, or the camera ignores its controls. Uncover "
           "the lens, open the aperture, add light, or lower the frame rate.");
    } else if (choice_.exposure.time > kBlurring) {
      note("long_exposure",
           fmt::format("The light needs an exposure of {:.0f} ms, which blurs what moves quickly. "
                       "Open the aperture, or add light.",
                       1000 * choice_.exposure.time));
    }
    if (dials_.longest == 0 || !dials_.warmth) {
      note("no_controls", fmt::format("The camera's {} cannot be set, and may change by itself.",
                                      dials_.longest == 0 ? "exposure time" : "white balance"));
    }
  }

  Sensor& sensor_;
  const Field& field_;
  const CalibrationOptions& options_;
  Dials dials_;
  Meter meter_;
  std::optional<Size> size_;  // Once a frame has come.
  double period_ = 1;         // From one frame to the next.
  std::optional<Problem> failure_;
  ExposureChoice choice_;
};

}  // namespace

Result<ExposureChoice> choose_exposure(Sensor& sensor, const Field& field,
                                       const CalibrationOptions& options) {
  return Chooser(sensor, field, options).choose();
}

}  // namespace ocellus
