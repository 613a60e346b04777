#pragma once

#include <cstddef>

namespace ocellus::test {

/// How often any thread has called `operator new`. The program must link `allocations.cpp`.
[[nodiscard]] std::size_t allocations();

}  // namespace ocellus::test
