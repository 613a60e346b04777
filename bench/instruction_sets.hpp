#pragma once

#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace ocellus::bench {

struct InstructionSet {
  std::string name;
  std::int64_t disabled;  ///< The better Highway targets.
};

/// The best that the processor has and, where that is AVX-512, AVX2 as well.
inline std::vector<InstructionSet> instruction_sets() {
  const std::int64_t supported = hwy::SupportedTargets();
  if ((supported & HWY_AVX3) != 0) return {{"AVX-512", 0}, {"AVX2", HWY_AVX3 | HWY_AVX3_DL}};
  return {{(supported & HWY_AVX2) != 0 ? "AVX2" : "Ocellus", 0}};
}

/// Each row holds a ratio for each instruction set.
inline void print_means(const std::vector<InstructionSet>& sets,
                        const std::vector<std::vector<double>>& rows, std::string_view remark) {
  for (std::size_t i = 0; i < sets.size(); ++i) {
    double log_sum = 0;
    double least = rows.front()[i];
    for (const std::vector<double>& row : rows) {
      log_sum += std::log(row[i]);
      least = std::min(least, row[i]);
    }
    fmt::print("{}: geometric mean {:.1f}x OpenCV, least {:.1f}x ({})\n", sets[i].name,
               std::exp(log_sum / static_cast<double>(rows.size())), least, remark);
  }
}

}  // namespace ocellus::bench
