#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ocellus/robot/profile.hpp"
#include "ocellus/robot/vision.hpp"

// The words that files and command lines use for the library's choices.

namespace ocellus {

template <class T, std::size_t N>
using Names = std::array<std::pair<std::string_view, T>, N>;

inline constexpr Names<View, 3> kViewNames{{{name_of(View::kMirror), View::kMirror},
                                            {name_of(View::kOverhead), View::kOverhead},
                                            {name_of(View::kForward), View::kForward}}};

inline constexpr Names<Forward, 4> kForwardNames{{{"up", Forward::kUp},
                                                  {"down", Forward::kDown},
                                                  {"left", Forward::kLeft},
                                                  {"right", Forward::kRight}}};

[[nodiscard]] constexpr std::string_view name_of(Forward forward) {
  return kForwardNames.at(static_cast<std::size_t>(forward)).first;
}

inline constexpr Names<OpticsOrigin, 4> kOriginNames{{{"lines", OpticsOrigin::kLines},
                                                      {"board", OpticsOrigin::kBoard},
                                                      {"import", OpticsOrigin::kImport},
                                                      {"design", OpticsOrigin::kDesign}}};

[[nodiscard]] constexpr std::string_view name_of(OpticsOrigin origin) {
  return kOriginNames.at(static_cast<std::size_t>(origin)).first;
}

inline constexpr Names<LightMethod, 3> kLightMethodNames{{{"floor", LightMethod::kFloor},
                                                          {"published", LightMethod::kPublished},
                                                          {"off", LightMethod::kOff}}};

/// The name of every label, from `unknown` at 0.
[[nodiscard]] inline std::vector<std::string> class_names(const Field& field) {
  std::vector<std::string> names{std::string(field.name_of(kUnknown))};
  for (const FieldColor& color : field.colors) names.push_back(color.name);
  return names;
}

}  // namespace ocellus
