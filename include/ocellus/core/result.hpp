#pragma once

#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace ocellus {

/// Something that went wrong, or that the user should know about.
struct Problem {
  std::string code;     ///< Stable, for programs: `no_floor`, `damaged_image`.
  std::string message;  ///< For people: the file, the cause and what to try.
};

/// A value, or the problem that prevented it.
template <class T = void>
using Result = tl::expected<T, Problem>;

/// `return fail("no_floor", "{} shows no floor", name);`
template <class... Args>
[[nodiscard]] tl::unexpected<Problem> fail(std::string code, fmt::format_string<Args...> message,
                                           Args&&... args) {
  return tl::unexpected(
      Problem{std::move(code), fmt::format(message, std::forward<Args>(args)...)});
}

/// Passes on the problem of a result of another type: `if (!image) return fail(image.error());`
[[nodiscard]] inline tl::unexpected<Problem> fail(Problem problem) {
  return tl::unexpected(std::move(problem));
}

}  // namespace ocellus
