#pragma once

#include "ocellus/core/simd_targets.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <vector>

namespace ocellus::test {

/// Calls `check` with each instruction set that is built in and that the processor has.
template <class Check>
void on_every_target(const Check& check) {
#if HWY_TARGETS == HWY_STATIC_TARGET
  check(hwy::TargetName(HWY_STATIC_TARGET));
#else
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_FALSE(targets.empty());
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    check(hwy::TargetName(target));
  }
  hwy::SetSupportedTargetsForTest(0);
#endif
}

}  // namespace ocellus::test
