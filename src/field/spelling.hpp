#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ocellus {

/// ASCII only, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);

/// "did you mean 'x'?" if one of `choices` is close to `word`, or else a list of them all.
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string_view> choices);

}  // namespace ocellus
