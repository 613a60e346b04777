#pragma once

#include <optional>
#include <vector>

#include "ocellus/vision/floor_gauge.hpp"
#include "ocellus/vision/light_probes.hpp"
#include "ocellus/vision/stir_log.hpp"

namespace ocellus {

/// The least step of the light that can be told from a move to another place.
struct LeastStep {
  explicit LeastStep(View view)
      : brightness(view == View::kOverhead ? 0.06F : 0.11F),
        tint(view == View::kForward ? 0.055F : 0.04F) {}

  /// The floor's change in such steps, once up to `leeway` of its brightness is excused.
  [[nodiscard]] float in(LightChange change, float leeway = 0) const {
    return in(std::abs(change.brightness) - leeway, change.tint());
  }

  /// The same for a shift of many paints, whose tint seems to move a little with their brightness.
  [[nodiscard]] float in(LogColor shift, float leeway = 0) const {
    const float brighter = std::abs(shift.brightness());
    return in(brighter - leeway, (shift.cast() - 0.3F * brighter) / 0.75F);
  }

  float brightness;
  float tint;

 private:
  [[nodiscard]] float in(float brighter, float tinted) const {
    brighter = std::max(0.0F, brighter) / brightness;
    tinted = std::max(0.0F, tinted) / tint;
    return std::sqrt(brighter * brighter + tinted * tinted);
  }
};

/// What one frame says of the light.
struct LightReading {
  enum class Kind {
    kSteady,
    kStep,     ///< The light has changed. There is a `shift`, a `floor`, or both.
    kNoFloor,  ///< The palette finds none.
    kStrange,  ///< The floor went at once, and no change of light explains what is there instead.
  };
  Kind kind = Kind::kSteady;
  std::optional<LogColor>
      floor;              ///< Its mean colour, in one frame in a few, if enough of it shows.
  float floor_share = 0;  ///< Of the frame.
  /// Of a step that was seen to happen. Unlike `floor`, it does not depend on the robot's place.
  std::optional<LogColor> shift;
  LogColor sweep;  ///< Roughly how far the whole frame has shifted since the floor was last read.
};

/// Notices steps of the light. A step moves all paints together from one frame to the next, and
/// lasts; a new view, a flash, a hand or a shirt does not. Between steps it reads the floor, which
/// is one paint whichever way the robot looks. It allocates nothing.
class LightWatch {
 public:
  /// The frames in a row that must show a step.
  static constexpr int kPersistence = 3;

  /// The field and the mask must outlive the watch.
  LightWatch(const Field& field, Size frame, const Mask& hidden, View view);

  /// Sets how the floor of the palette in use is read.
  void use(const FloorGauge& gauge) { gauge_ = gauge; }

  /// Takes successive frames, with the palette that is in use, which must have the floor's colour.
  /// `unrest` is how far the frames' brightness swings without cause, as under flicker.
  LightReading update(const ImageView& frame, const Palette& palette, float unrest = 0);

  /// How well a palette suits a frame, by the floor that it finds there. It is about the
  /// share of the frame that shows it, and less if its colour is off.
  [[nodiscard]] double fit(const ImageView& frame, const Palette& palette);

 private:
  // A step that has yet to last.
  struct Suspicion {
    LogColor shift;
    float floor_brightening = 0;
    float sharpest = 0;  // The most that one frame added, in steps.
    int frames = 0;
    bool is_leap = false;  // Of the floor between two readings, and not of one frame.
    ColorSum floor;        // Since the light last moved.
    int floor_frames = 0;
  };

  void read_the_rest(const ImageView& frame);
  void compare_with_last_frame(const Palette& palette);
  void add_to_suspicion(LogColor shift, const Palette& palette);
  LightReading follow(Suspicion& suspicion, const ImageView& frame, const Palette& palette,
                      float unrest);
  [[nodiscard]] LightReading judge(const Suspicion& suspicion, float unrest) const;
  [[nodiscard]] bool has_leapt(LightChange floor, float share, float unrest) const;
  [[nodiscard]] float least_tint() const;
  LightReading read_floor(const ImageView& frame, const Palette& palette, float unrest);
  LightReading search(const ImageView& frame, const Palette& palette);
  [[nodiscard]] bool faces_wall(const Palette& palette) const;

  const Field& field_;
  const Mask& hidden_;
  View view_;
  LeastStep steps_;
  FloorGauge gauge_;
  LightProbes probes_;
  std::vector<Rgb> before_;  // The few probes, in the last frame.
  std::vector<Rgb> now_;
  std::vector<Rgb> all_;
  bool is_first_ = true;
  StirLog stirs_;
  std::optional<Suspicion> suspicion_;

  LogColor floor_;               // As lately read, or as the steps since have left it.
  bool is_floor_fresh_ = false;  // It was read from enough probes, the last time that was tried.
  float tint_noise_ = 0.015F;    // How far one reading usually is from those before.
  float share_ = 0;
  float share_before_ = 0;  // Before an upheaval, until the floor is back.
  LogColor sweep_;
  std::array<float, 2> jumps_{};  // The most that a frame has dimmed and brightened since then.
  int frames_to_reading_ = 0;
  bool upheaval_ = false;  // Since that reading.
  int floorless_ = 0;      // Readings in a row.
  int guesses_ = 0;        // Those of them, in a row, in which another floor was made out.
  bool went_at_once_ = true;
};

}  // namespace ocellus
