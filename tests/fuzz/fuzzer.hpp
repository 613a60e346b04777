#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace ocellus {

/// Each fuzzer defines this.
void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace ocellus

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's way in.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  ocellus::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
