#pragma once

#include <optional>
#include <string_view>

namespace ocellus {

/// How the camera looks at the field.
enum class View { kMirror, kForward, kOverhead };

/// The side of the image that shows what is ahead of the robot.
enum class Forward { kUp, kDown, kLeft, kRight };

[[nodiscard]] constexpr std::string_view name_of(View view) {
  if (view == View::kMirror) return "mirror";
  return view == View::kForward ? "forward" : "overhead";
}

[[nodiscard]] constexpr std::optional<View> parse_view(std::string_view name) {
  for (const View view : {View::kMirror, View::kForward, View::kOverhead}) {
    if (name == name_of(view)) return view;
  }
  return std::nullopt;
}

}  // namespace ocellus
