#pragma once

#include <gmock/gmock.h>

#include <string>

#include "ocellus/core/result.hpp"

namespace ocellus {

/// `code: message`, or `accepted`.
template <class T>
std::string refusal(const Result<T>& result) {
  return result ? "accepted" : result.error().code + ": " + result.error().message;
}

/// Matches text that holds every one of the parts.
template <class... Parts>
auto says(const Parts&... parts) {
  return ::testing::AllOf(::testing::_, ::testing::HasSubstr(parts)...);
}

}  // namespace ocellus
