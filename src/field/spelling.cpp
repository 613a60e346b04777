#include "spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace ocellus {
namespace {

/// Levenshtein's distance.
std::size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
  const std::string lower = lower_case(word);
  const auto edits = [&](std::string_view choice) {
    return edits_between(lower, lower_case(choice));
  };
  const auto nearest = std::ranges::min_element(choices, {}, edits);
  const std::size_t tolerance = word.size() > 4 ? 2 : 1;
  if (nearest != choices.end() && edits(*nearest) <= tolerance) {
    return fmt::format("did you mean '{}'?", *nearest);
  }
  return fmt::format("the choices are {}", fmt::join(choices, ", "));
}

}  // namespace ocellus
