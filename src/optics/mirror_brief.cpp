#include "ocellus/optics/mirror_brief.hpp"

#include <algorithm>

namespace ocellus {
namespace {

using enum MirrorFamily;
using Brief = MirrorBrief;

Result<> check_setting(const MirrorSetting& setting, const Brief& brief) {
  const std::optional<double> value = brief.*setting.member;
  if (!value) return {};
  if (!setting.families.empty() && std::ranges::count(setting.families, brief.family) == 0) {
    return fail("usage", "{} means nothing for the family '{}'; leave it out", setting.option,
                name_of(brief.family));
  }
  if (*value >= setting.least * setting.scale() && *value <= setting.most * setting.scale()) {
    return {};
  }
  return fail("usage", "{} should be a number from {} to {}{}", setting.option, setting.least,
              setting.most, setting.unit == "M" ? ", in metres" : "");
}

}  // namespace

std::span<const MirrorSetting> mirror_settings() {
  // clang-format off
  static const std::vector<MirrorSetting> settings{
      {"--robot-diameter", &Brief::robot_diameter, "M", 0.02, 3,
       "The robot's width (default: usual for the field)"},
      {"--robot-height", &Brief::robot_height, "M", 0.02, 5,
       "Its height, mirror included (default: usual for the field)"},
      {"--body-height", &Brief::body_height, "M", 0, 5,
       "The height of its body, which hides some floor (default: a third of that)"},
      {"--fov-deg", &Brief::fov, "DEG", 2, 140,
       "The lens's angle across the frame's shorter side (default: 48)"},
      {"--camera-diameter", &Brief::camera_diameter, "M", 0, 1,
       "The width of the lens's barrel (default: 0.014)"},
      {"--log-polar", &Brief::log_polar, "N", 8, 10000,
       "Design for a log-polar sensor with this many rings"},
      {"--fovea", &Brief::fovea, "SHARE", 0.01, 0.9,
       "The share of that sensor's radius that has even rings (default: 0.4)"},
      {"--distance", &Brief::distance, "M", 0.005, 2,
       "From the lens to the tip (default: a quarter of the robot's width)"},
      {"--diameter", &Brief::diameter, "M", 0.005, 2,
       "The mirror's (default: what fills the frame)"},
      {"--height", &Brief::height, "M", 0.01, 5,
       "Of the tip above the floor (default: as high as fits)"},
      {"--base", &Brief::base, "M", 0.0005, 0.2,
       "The thickness of the solid behind the rim (default: 0.003)"},
      {"--sheet", &Brief::sheet, "M", 0, 0.005,
       "Shrink the solid for a sheet this thick to be formed over it (default: 0)"},
      {"--view-deg", &Brief::view, "DEG", 5, 170,
       "What the rim shows, from straight down (default: just over the walls)",
       {kSphere, kHyperboloid, kVertical, kAngular, kCombined}},
      {"--near", &Brief::near, "M", 0, 100,
       "The floor that the tip shows (default: 0; past the body for 'vertical')",
       {kVertical, kHorizontal, kAngular, kCombined}},
      {"--middle", &Brief::middle, "M", 0.01, 100,
       "The floor at which the first band ends (default: from the field)", {kCombined}},
      {"--range", &Brief::range, "M", 0.02, 1000,
       "Where the floor ends, or the wall stands (default: from the field)",
       {kVertical, kHorizontal, kAngular, kCombined}},
      {"--bottom", &Brief::bottom, "M", -1000, 1000,
       "The height on the wall that the tip shows, in place of --near", {kVertical}},
      {"--top", &Brief::top, "M", -1000, 1000,
       "The height on the wall that the rim shows, in place of --view-deg", {kVertical, kCombined}},
      {"--first-band", &Brief::first_band, "SHARE", 0.02, 0.96,
       "The share of the image's radius at which the first band ends", {kCombined}},
      {"--second-band", &Brief::second_band, "SHARE", 0.04, 0.98,
       "The share at which the second ends", {kCombined}},
      {"--fit-from", &Brief::fit_from, "M", 0.01, 1000,
       "The single viewpoint is fitted from this distance (default: the robot's width)"},
      {"--fit-to", &Brief::fit_to, "M", 0.01, 1000,
       "And up to this one (default: the field's diagonal)"}};
  // clang-format on
  return settings;
}

Result<> check_brief(const MirrorBrief& brief) {
  for (const MirrorSetting& setting : mirror_settings()) {
    if (Result<> sound = check_setting(setting, brief); !sound) return sound;
  }
  const std::initializer_list<std::pair<bool, std::string_view>> mistakes{
      {std::min(brief.size.width, brief.size.height) < 16, "--size should be at least 16x16"},
      {brief.constant_gain && brief.family != kHyperboloid,
       "--constant-gain is for the family 'hyperboloid'"},
      {brief.fovea && !brief.log_polar, "--fovea needs --log-polar"},
      {brief.near && brief.bottom, "--near and --bottom both say what the tip shows; give one"},
      {brief.view && brief.top, "--view-deg and --top both say what the rim shows; give one"},
      {brief.first_band.has_value() != brief.second_band.has_value(),
       "--first-band and --second-band go together"},
      {brief.first_band && brief.second_band < *brief.first_band + 0.005,
       "--second-band should be more than --first-band"},
      {brief.fit_from && brief.fit_to && *brief.fit_to < *brief.fit_from,
       "--fit-to should be no less than --fit-from"}};
  for (const auto& [made, message] : mistakes) {
    if (made) return fail("usage", "{}", message);
  }
  return {};
}

}  // namespace ocellus
