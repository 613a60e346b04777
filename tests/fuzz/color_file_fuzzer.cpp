#include "fuzzer.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/color_import.hpp"
#include "ocellus/formats/profile_json.hpp"

void ocellus::fuzz(std::string_view input) {
  const auto thresholds = parse_color_file(input, "colours");
  if (!thresholds) return;
  for (const Thresholds::Class& each : thresholds->classes)
    std::ignore = each.holds({255, 255, 255});
  // Filling a table takes a thousand times as long as parsing.
  if (input.size() % 64 != 0) return;
  Profile profile{preset_field(likely_preset(*thresholds)).value(), {.size = {2, 2}}};
  profile.camera.hidden.reset(profile.camera.size);
  const auto imported = with_thresholds(profile, *thresholds);
  require(!imported ||
          parse_profile(to_json(imported->profile), "profile").value() == imported->profile);
}
