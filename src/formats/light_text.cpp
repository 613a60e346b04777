#include "ocellus/formats/light_text.hpp"

#include <algorithm>

#include "ocellus/formats/text.hpp"

namespace ocellus {
namespace {

std::string_view tint_text(LogColor shift) {
  const float level = shift.brightness();
  if (size_of(shift - LogColor{level, level, level}) < 1) return "";
  const float warmth = shift.r - shift.b;
  const float green = shift.g - (shift.r + shift.b) / 2;
  if (std::abs(green) > std::abs(warmth)) return green > 0 ? ", greener" : ", pinker";
  return warmth > 0 ? ", warmer" : ", cooler";
}

}  // namespace

std::string light_title(const Calibration& calibration, int light) {
  const CalibratedLight& told = calibration.lights[light];
  const std::string source =
      told.frames.empty() ? "kept from before" : counted(told.frames.size(), "frame");
  if (light == 0) return fmt::format("Light 0 ({})", source);
  return fmt::format("Light {} ({}; {:.0f}% of light 0's levels{})", light, source,
                     100 * std::exp(told.shift.brightness()), tint_text(told.shift));
}

std::string_view borrowed_text(const Calibration& calibration, int light, Label label) {
  if (std::ranges::count(calibration.learned, label) == 0) return "kept from before";
  if (calibration.profile.other_palettes.empty()) return "";
  return std::ranges::count(calibration.lights[light].learned, label) == 0
             ? "estimated from another light"
             : "";
}

}  // namespace ocellus
