#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/scene.hpp"
#include "ocellus/vision/target.hpp"

namespace ocellus {

/// Turns what a camera saw in its own frame into positions in the robot frame, and the robot's
/// pose.
void apply_mount(const Mount& mount, Scene& scene);

/// Makes one pose and one list of objects of what a robot's cameras see. Each counts as its errors
/// and its age deserve. It allocates nothing once warm.
class SceneFusion {
 public:
  explicit SceneFusion(const Field& field);

  /// The scenes are in the robot frame, each camera's always at the same place, or null. Of `fused`
  /// this sets the pose, the localisation and the objects, for the moment `fused.time`.
  void fuse(std::span<const Scene* const> scenes, Scene& fused);

  /// Whether two cameras were each sure of a different pose.
  [[nodiscard]] bool disagreed() const { return disagreed_; }

  /// Forgets the pose and the tracks.
  void reset();

 private:
  struct Memory {
    Pose pose;
    double time = 0;
    bool side_known = false;
  };
  struct Group {
    SeenObject object;
    double weight = 0;  // Of its position.
    int last_camera = 0;
  };
  /// Ties one camera's track to the fused one.
  struct Link {
    int camera = 0;
    int own_track = 0;
    int group = 0;
    int track = 0;
  };

  [[nodiscard]] const Scene* leader(std::span<const Scene* const> scenes, double time) const;
  void fuse_poses(std::span<const Scene* const> scenes, Scene& fused);
  [[nodiscard]] double extent_of(std::string_view kind) const;
  void add(const SeenObject& object, int camera, double age);
  void number_tracks();
  void keep_likeliest(std::vector<SeenObject>& objects);

  std::vector<Target> targets_;
  std::vector<Landmark> landmarks_;
  std::optional<Memory> memory_;
  bool disagreed_ = false;
  std::vector<Group> groups_;
  std::vector<Link> links_;
  std::vector<Link> earlier_links_;
  int last_track_ = 0;
};

}  // namespace ocellus
