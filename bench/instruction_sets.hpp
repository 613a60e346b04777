#pragma once

#include <fmt/core.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <span>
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

inline void print_heading(std::string_view first, const std::vector<InstructionSet>& sets) {
  fmt::print("| {:<23} | {:>8} |", first, "OpenCV");
  for (const InstructionSet& set : sets) fmt::print(" {:>8} | Ratio |", set.name);
  fmt::print("\n|{:-<25}|{:->10}|", "", ":");
  for (std::size_t i = 0; i < sets.size(); ++i) fmt::print("{:->10}|{:->7}|", ":", ":");
  fmt::print("\n");
}

/// Ends a row with the least of the first `rivals` times, which are OpenCV's, and then each
/// instruction set's. Returns how many times quicker those are.
inline std::vector<double> print_times(std::span<const double> times, std::size_t rivals) {
  const double opencv = std::ranges::min(times.first(rivals));
  fmt::print(" {:>8.0f} |", opencv);
  std::vector<double> ratios;
  for (const double time : times.subspan(rivals)) {
    ratios.push_back(opencv / time);
    fmt::print(" {:>8.1f} | {:>5.1f} |", time, ratios.back());
  }
  fmt::print("\n");
  std::fflush(stdout);
  return ratios;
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
