#pragma once

#include <span>
#include <string>
#include <vector>

#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// Makes one field of what several overhead cameras see. A robot or a ball that two of them see is
/// one object, placed by both as their errors deserve. It keeps the pixel and the box that the
/// surer camera gave it, and its track when it crosses from one camera to another. Objects with no
/// position are left out. It allocates nothing once warm.
class FieldMerge {
 public:
  explicit FieldMerge(const Field& field);

  /// The result lasts until the next call, and its kinds for as long as those of `scenes`. Null
  /// scenes are passed over. It has the latest of their times, and the worst of their lights.
  const Scene& merge(std::span<const Scene* const> scenes);

 private:
  struct Group {
    SeenObject object;
    int last_scene = 0;
    double weight = 0;
    Vec2 facing;  // The weighted sum of the headings.
    bool disputed = false;
  };
  struct Track {
    std::string kind;
    std::optional<int> id;
    Vec2 position;
    int number = 0;
    double seen_at = 0;
    bool taken = false;
  };

  [[nodiscard]] double reach(const SeenObject& one, std::optional<int> other_id) const;
  void add(const SeenObject& object, int scene);
  void keep_likeliest();
  void number_tracks();

  std::vector<Movable> movables_;
  double robot_radius_;
  std::vector<Group> groups_;
  std::vector<Track> tracks_;
  int last_track_ = 0;
  Scene merged_;
};

}  // namespace ocellus
