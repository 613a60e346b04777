#pragma once

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// The paints of `rcj-2026`, in the order of their labels. The ball's hue lies on both sides of 0.
inline constexpr std::array<Rgb, 6> kFieldPaints{
    {{40, 130, 60}, {225, 225, 220}, {22, 22, 24}, {220, 45, 45}, {220, 200, 40}, {30, 70, 200}}};

/// A paint in uneven light, with noise.
inline std::vector<Rgb> shades_of(Rgb paint, std::uint64_t seed) {
  Random random(seed);
  std::vector<Rgb> shades(400);
  for (Rgb& shade : shades) {
    const double gain = random.uniform(0.75, 1.1);
    const auto level = [&](int full) {
      return static_cast<std::uint8_t>(std::clamp(gain * full + random.normal(0, 3), 0.0, 255.0));
    };
    shade = {level(paint.r), level(paint.g), level(paint.b)};
  }
  return shades;
}

inline constexpr Rgb kClutterPaint{150, 110, 130};

/// Fitted to those paints, as a calibration would be.
inline const Profile& painted_profile() {
  static const Profile kProfile = [] {
    Profile made{preset_field("rcj-2026").value(), {.view = View::kForward, .size = {320, 240}}};
    made.camera.hidden.reset(made.camera.size);
    std::vector<LearnedColor> colors;
    for (Label label = 1; const Rgb paint : kFieldPaints) {
      colors.push_back({.label = label, .samples = shades_of(paint, label)});
      ++label;
    }
    made.palette = fit_palette(colors, shades_of(kClutterPaint, 0), ColorMethod::kGaussian, 0);
    return made;
  }();
  return kProfile;
}

}  // namespace ocellus
