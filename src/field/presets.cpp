#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "ocellus/field/description.hpp"
#include "spelling.hpp"

namespace ocellus {
namespace {

struct Preset {
  std::string_view name;
  std::string_view yaml;
};

constexpr std::array kPresets{
#include "presets.inc"
};

constexpr auto kNames = [] {
  std::array<std::string_view, kPresets.size()> names;
  std::ranges::transform(kPresets, names.begin(), &Preset::name);
  return names;
}();

}  // namespace

std::span<const std::string_view> preset_names() { return kNames; }

Result<std::string_view> preset_yaml(std::string_view name) {
  const auto* const found = std::ranges::find(kPresets, lower_case(name), &Preset::name);
  if (found != kPresets.end()) return found->yaml;
  return fail("unknown_field", "there is no field preset '{}'; the presets are {}", name,
              fmt::join(kNames, ", "));
}

Result<Field> preset_field(std::string_view name) {
  return preset_yaml(name).and_then([&](std::string_view yaml) { return parse_field(yaml, name); });
}

}  // namespace ocellus
