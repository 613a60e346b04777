#pragma once

#include <optional>
#include <vector>

#include "ocellus/core/image.hpp"
#include "ocellus/vision/object_placer.hpp"
#include "ocellus/vision/surroundings.hpp"

namespace ocellus {

/// Finds whatever stands on the floor and is neither a ball nor a part of the field: other robots,
/// mostly. It looks outward along spokes on the floor for where each is cut off.
class ObstacleFinder {
 public:
  static constexpr std::string_view kKind = "obstacle";

  /// The field must outlive the finder.
  ObstacleFinder(const Field& field, const Camera& camera, const Mask& hidden, Rgb floor);

  /// Goes on under another light.
  void use(Rgb floor);

  /// Adds to `objects`. A pose keeps walls and goals from being taken for obstacles; on a symmetric
  /// field, either will do.
  void find(const ImageView& frame, const Surroundings& around, const std::optional<Pose>& pose,
            const ObjectPlacer& placer, std::vector<SeenObject>& objects);

 private:
  struct Sample {
    int x;
    int y;
    double range;
  };

  struct Spoke {
    Vec2 direction;
    std::vector<Sample> samples;
    // Where the latest frame shows something on it; null if nowhere.
    const Sample* foot = nullptr;
    const Sample* head = nullptr;
  };

  [[nodiscard]] double free_range(Vec2 direction, const Pose& pose) const;
  [[nodiscard]] bool is_at_landmark(Vec2 place, const Pose& pose) const;
  [[nodiscard]] bool is_floor(Rgb color, bool by_table) const;
  void follow(Spoke& spoke, const ImageView& frame, const Surroundings& around,
              const std::optional<Pose>& pose) const;
  [[nodiscard]] std::optional<SeenObject> obstacle_on(int first, int count,
                                                      const ObjectPlacer& placer) const;

  const Field& field_;
  Vec2 floor_tint_;
  double darkest_floor_ = 0;
  double farthest_;
  Vec2 foot_;
  double small_robot_;  // The width of one, going by our own height.
  std::vector<Spoke> spokes_;
};

}  // namespace ocellus
