#include "ocellus/sim/score.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::sim {

void Score::add_labels(const Plane<Label>& truth, const Plane<Label>& labels) {
  const std::vector<Label> objects = field_.object_colors();
  const auto has_role = [&](Label label) {
    return std::ranges::count(objects, label) == 0 ||
           std::ranges::count(field_.movables, label, &Movable::color) > 0 ||
           std::ranges::count(field_.landmarks, label, &Landmark::color) > 0;
  };
  for (int y = 1; y + 1 < truth.height(); ++y) {
    for (int x = 1; x + 1 < truth.width(); ++x) {
      const Label label = truth(x, y);
      if (truth(x - 1, y) != label || truth(x + 1, y) != label || truth(x, y - 1) != label ||
          truth(x, y + 1) != label) {
        continue;
      }
      const Label guess = labels(x, y);
      const bool clutter = label == kUnknown || !has_role(label);
      const bool masked_wall = field_.walls && label == field_.walls->color && guess == kUnknown;
      Count& count = counts_[clutter ? kUnknown : label];
      ++count.all;
      if (guess == label || masked_wall || (clutter && std::ranges::count(objects, guess) == 0)) {
        ++count.right;
      }
    }
  }
}

void Score::add(const Truth& truth, const Plane<Label>& labels,
                std::span<const SeenObject> objects) {
  add_labels(truth.labels, labels);
  const auto is_ball = [&](std::string_view name) {
    return std::ranges::count(field_.movables, name, &Movable::name) > 0;
  };
  const auto matches = [&](const TrueObject& real, const SeenObject& seen) {
    const double reach =
        std::hypot(labels.width(), labels.height()) * (is_ball(real.name) ? 0.02 : 0.08);
    return real.name == seen.kind && norm(real.pixel - seen.pixel) <= reach;
  };
  const std::vector<Label> own_colors = field_.object_colors();
  const auto has_own_color = [&](const Landmark& landmark) {
    return std::ranges::count(own_colors, landmark.color) > 0;
  };

  ++frames;
  for (const TrueObject& real : truth.objects) {
    const auto landmark = std::ranges::find(field_.landmarks, real.name, &Landmark::name);
    const bool expected = is_ball(real.name)
                              ? real.area >= 12
                              : landmark != field_.landmarks.end() && has_own_color(*landmark) &&
                                    real.area >= labels.width() / 4;
    if (!expected) continue;
    ++wanted;
    if (std::ranges::any_of(objects, [&](const SeenObject& seen) { return matches(real, seen); })) {
      ++found;
    }
  }
  for (const SeenObject& seen : objects) {
    if (std::ranges::none_of(truth.objects,
                             [&](const TrueObject& real) { return matches(real, seen); })) {
      ++invented;
    }
  }
}

double Score::recall(Label label) const {
  const auto count = counts_.find(label);
  return count == counts_.end() ? 1 : count->second.right / count->second.all;
}

double Score::accuracy() const {
  double sum = 0;
  for (const auto& [label, count] : counts_) sum += recall(label);
  return sum / counts_.size();
}

}  // namespace ocellus::sim
