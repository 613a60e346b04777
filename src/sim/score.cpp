#include "ocellus/sim/score.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus::sim {
namespace {

bool is_ball(const Field& field, std::string_view name) {
  return std::ranges::count(field.movables, name, &Movable::name) > 0;
}

bool matches(const Field& field, const Truth& truth, const TrueObject& real,
             const SeenObject& seen) {
  const double diagonal = std::hypot(truth.labels.width(), truth.labels.height());
  return real.name == seen.kind &&
         norm(real.pixel - seen.pixel) <= diagonal * (is_ball(field, real.name) ? 0.02 : 0.08);
}

bool is_expected(const Field& field, const Truth& truth, const TrueObject& real) {
  if (is_ball(field, real.name)) return real.area >= 12;
  const auto landmark = std::ranges::find(field.landmarks, real.name, &Landmark::name);
  return landmark != field.landmarks.end() && real.area >= truth.labels.width() / 4 &&
         std::ranges::count(field.object_colors(), landmark->color) > 0;
}

bool is_reported(const Field& field, const Truth& truth, const TrueObject& real,
                 std::span<const SeenObject> objects) {
  return std::ranges::any_of(
      objects, [&](const SeenObject& seen) { return matches(field, truth, real, seen); });
}

}  // namespace

std::optional<bool> finds(const Field& field, const Truth& truth,
                          std::span<const SeenObject> objects, std::string_view name) {
  const auto real = std::ranges::find(truth.objects, name, &TrueObject::name);
  if (real == truth.objects.end() || !is_expected(field, truth, *real)) return std::nullopt;
  return is_reported(field, truth, *real, objects);
}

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
  ++frames;
  for (const TrueObject& real : truth.objects) {
    if (!is_expected(field_, truth, real)) continue;
    ++wanted;
    if (is_reported(field_, truth, real, objects)) ++found;
  }
  for (const SeenObject& seen : objects) {
    const auto is_it = [&](const TrueObject& real) { return matches(field_, truth, real, seen); };
    if (std::ranges::none_of(truth.objects, is_it)) ++invented;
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
