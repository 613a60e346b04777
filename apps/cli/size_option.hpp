#pragma once

#include <charconv>

#include "command.hpp"

namespace ocellus::cli {

inline Size parse_size(const std::string& text) {
  constexpr int kMinSide = 16;
  constexpr int kMaxSide = 4096;
  Size size;
  const char* const end = text.data() + text.size();
  const char* const times = std::from_chars(text.data(), end, size.width).ptr;
  const bool whole =
      (*times == 'x' || *times == 'X') && std::from_chars(times + 1, end, size.height).ptr == end;
  if (whole && std::min(size.width, size.height) >= kMinSide &&
      std::max(size.width, size.height) <= kMaxSide) {
    return size;
  }
  throw CLI::ValidationError(
      "--size", fmt::format("'{}' should be like 640x480, with sides from {} to {}", text, kMinSide,
                            kMaxSide));
}

/// Adds `--size WxH`, for frames that are to be made.
inline void add_size(CLI::App& command, Size& size) {
  command
      .add_option_function<std::string>(
          "--size", [&size](const std::string& text) { size = parse_size(text); },
          fmt::format("In pixels (default: {}x{})", size.width, size.height))
      ->type_name("WxH");
}

}  // namespace ocellus::cli
