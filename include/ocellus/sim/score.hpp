#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "ocellus/sim/render.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus::sim {

/// Whether an object was reported where it is. Nothing if too little of it shows to expect that.
[[nodiscard]] std::optional<bool> finds(const Field& field, const Truth& truth,
                                        std::span<const SeenObject> objects, std::string_view name);

/// Adds up how well labels and objects agree with the truth, by the rules that real frames are
/// scored by: clutter is right unless it gets an object's class, and walls may be masked.
class Score {
 public:
  explicit Score(Field field) : field_(std::move(field)) {}

  /// Pixels on a border between classes are left out, as they are blends.
  void add(const Truth& truth, const Plane<Label>& labels, std::span<const SeenObject> objects);

  /// The share of a class's pixels that were labelled rightly; 1 if it has none.
  [[nodiscard]] double recall(Label label) const;

  /// The mean recall of the classes that showed, clutter included.
  [[nodiscard]] double accuracy() const;

  int frames = 0;
  int wanted = 0;  ///< Objects of which enough shows to expect them found.
  int found = 0;
  int invented = 0;  ///< Reports where there is no such object.

 private:
  struct Count {
    double right = 0;
    double all = 0;
  };

  void add_labels(const Plane<Label>& truth, const Plane<Label>& labels);

  Field field_;
  std::map<Label, Count> counts_;
};

}  // namespace ocellus::sim
