#pragma once

#include <cstdint>
#include <vector>

#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

/// A few frames of play, with what the pose and the tracked objects say their pixels must be.
class Evidence {
 public:
  /// Pixels that should be of one class. Something may have stood in front of them.
  struct Testimony {
    std::vector<Rgb> tracked;    ///< Of objects that were being followed.
    std::vector<Rgb> projected;  ///< Where the pose put a landmark.
    int sightings = 0;           ///< Of objects of the class, with some confidence.
  };

  /// The field and the camera must outlive it.
  Evidence(const Field& field, const CameraSetup& camera);

  /// It costs a copy of the frame, and is left to a lesson to look at.
  void add(const ImageView& frame, const Scene& scene);

  [[nodiscard]] bool is_complete() const;
  [[nodiscard]] std::size_t frame_count() const { return frames_.size(); }
  [[nodiscard]] ImageView frame(std::size_t index) const;
  [[nodiscard]] const Testimony& of(Label label) const { return testimonies_[label]; }

 private:
  struct Copy {
    ImageView layout;
    std::vector<std::uint8_t> bytes;
  };

  void note_object(const ImageView& frame, const SeenObject& object);
  void note_landmark(const ImageView& frame, const Landmark& landmark, const Camera& camera,
                     const Scene& scene);
  void note(const ImageView& frame, Vec2 pixel, std::vector<Rgb>& colors) const;

  const Field& field_;
  const CameraSetup& camera_;
  std::vector<Copy> frames_;
  std::vector<Testimony> testimonies_;  // By label.
};

}  // namespace ocellus
