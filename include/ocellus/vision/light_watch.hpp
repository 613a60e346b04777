#pragma once

#include <array>
#include <optional>
#include <vector>

#include "ocellus/vision/light_probes.hpp"

namespace ocellus {

/// What one frame says of the light.
struct LightReading {
  enum class Kind {
    kSteady,
    kStep,     ///< The light has changed, and `floor` is given.
    kStrange,  ///< The floor went at once, and no change of light explains what is there instead.
  };
  Kind kind = Kind::kSteady;
  std::optional<LogColor> floor;  ///< Its mean colour, if enough of it shows.
  /// The same just before a step that was seen to happen. Their difference does not depend on the
  /// robot's place, as each of them does.
  std::optional<LogColor> before;
};

/// Notices steps of the light, with the floor as its meter: that is one paint, whichever way the
/// robot looks. A step must last, and the rest of the frame must bear it out, so a flash, a hand or
/// a shirt is none. It allocates nothing.
class LightWatch {
 public:
  /// The frames in a row that must show a step.
  static constexpr int kPersistence = 3;

  /// The mask must outlive the watch. `line` is the floor's label again if there are no lines.
  LightWatch(Size frame, const Mask& hidden, View view, Label floor, Label line);

  /// Takes successive frames, with the palette that is in use, which must have the floor's colour.
  /// `unrest` is how far the floor's brightness swings without cause, as under flicker.
  LightReading update(const ImageView& frame, const Palette& palette, float unrest = 0);

  /// How well a palette suits a frame, by the floor that it finds there. Higher is better.
  [[nodiscard]] double fit(const ImageView& frame, const Palette& palette);

 private:
  static constexpr std::size_t kRound = LightProbes::kParts;  // Frames that read every probe.
  static constexpr std::size_t kRemembered = 2 * kRound + 1;

  struct Glance {
    std::vector<Rgb> colors;  // Of one part.
    ColorSum floor;
  };

  [[nodiscard]] ColorSum floor_of_round(std::size_t age) const;
  [[nodiscard]] std::optional<std::size_t> suspect(const ColorSum& part, const ColorSum& round,
                                                   LogColor round_mean, float unrest) const;
  void hold_reference(std::size_t age, const ColorTable& table);
  void start_afresh(const ColorTable& table, LogColor shift);
  LightReading examine(const ImageView& frame, const Palette& palette, float unrest);
  [[nodiscard]] ColorSum find_floor_again(const ColorTable& table);
  [[nodiscard]] bool is_borne_out(const ColorTable& table, LogColor shift) const;
  LightReading search(const ImageView& frame, const Palette& palette);

  const Mask& hidden_;
  Label floor_;
  Label line_;
  LightProbes probes_;
  std::array<Glance, kRemembered> glances_;
  std::size_t frames_ = 0;  // Since the last fresh start.
  Rgb usual_;               // The floor, of late.

  std::vector<Rgb> now_;
  std::vector<Rgb> before_;
  std::vector<Rgb> on_floor_;
  std::vector<bool> was_floor_;
  std::optional<LogColor> reference_;  // The floor before, while a step is suspected.
  ColorSum after_;
  int for_ = 0;  // Frames in a row that speak for a step.
  int against_ = 0;

  int floorless_ = 0;  // Frames in a row.
  bool went_at_once_ = true;
};

}  // namespace ocellus
