#pragma once

#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/robot/profile.hpp"

namespace ocellus {

/// A profile with something arbitrary in every part. The field's last class is unseen.
inline Profile made_profile(std::uint64_t seed, std::string_view preset = "rcj-2026") {
  Random random(seed);
  const auto level = [&] { return static_cast<std::uint8_t>(random.bits()); };
  const auto color = [&] { return Rgb{level(), level(), level()}; };
  const auto fill_with_runs = [&](std::span<std::uint8_t> values, std::size_t kinds) {
    std::uint8_t value = 0;
    for (std::uint8_t& each : values) {
      each = value = random.below(40) == 0 ? random.below(kinds) : value;
    }
  };

  Profile profile{.field = preset_field(preset).value()};
  profile.camera = {.view = static_cast<View>(random.below(3)),
                    .size = {1 + level(), 1 + level()},
                    .forward = static_cast<Forward>(random.below(4)),
                    .flipped = random.below(2) == 0};
  if (random.below(2) == 0) profile.camera.height = random.uniform(0.1, 2);
  profile.camera.hidden.reset(profile.camera.size);
  fill_with_runs(profile.camera.hidden.values(), 2);

  for (std::size_t label = 1; label < profile.field.colors.size(); ++label) {
    profile.palette.colors.push_back({static_cast<Label>(label),
                                      static_cast<ColorModelKind>(random.below(2)),
                                      color(),
                                      {color(), color(), color()},
                                      random.uniform()});
  }
  profile.palette.background = {color(), color()};
  fill_with_runs(profile.palette.table.cells(), profile.field.colors.size());
  return profile;
}

}  // namespace ocellus
