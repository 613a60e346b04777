#include "ocellus/vision/slivers.hpp"

#include <algorithm>
#include <array>

namespace ocellus {
namespace {

void for_each_near(Size size, int x, int y, int reach, const auto& visit) {
  for (int j = std::max(0, y - reach); j <= std::min(size.height - 1, y + reach); ++j) {
    for (int i = std::max(0, x - reach); i <= std::min(size.width - 1, x + reach); ++i) visit(i, j);
  }
}

Mask solid_parts(const LabelImage& labels) {
  Mask solid(labels.size());
  for (int y = 0; y < labels.height(); ++y) {
    for (int x = 0; x < labels.width(); ++x) {
      bool alike = true;
      for_each_near(labels.size(), x, y, 1,
                    [&](int i, int j) { alike &= labels(i, j) == labels(x, y); });
      if (alike) for_each_near(labels.size(), x, y, 1, [&](int i, int j) { solid(i, j) = 1; });
    }
  }
  return solid;
}

}  // namespace

LabelImage without_slivers(const LabelImage& labels, ColorSet classes) {
  const Mask solid = solid_parts(labels);
  LabelImage cleaned = labels;
  for (int y = 0; y < labels.height(); ++y) {
    for (int x = 0; x < labels.width(); ++x) {
      if (solid(x, y) != 0 || !classes[labels(x, y)]) continue;
      std::array<double, kMaxColors + 1> votes{};
      for_each_near(labels.size(), x, y, 2, [&](int i, int j) {
        const int squared = (i - x) * (i - x) + (j - y) * (j - y);
        if (solid(i, j) != 0) votes[labels(i, j)] += 1.0 / (squared * squared);
      });
      const auto* const winner = std::ranges::max_element(votes);
      if (*winner > 0) cleaned(x, y) = static_cast<Label>(winner - votes.begin());
    }
  }
  return cleaned;
}

}  // namespace ocellus
