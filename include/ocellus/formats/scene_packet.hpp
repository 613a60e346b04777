#pragma once

#include <string>
#include <vector>

#include "ocellus/core/result.hpp"
#include "ocellus/embedded/messages.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus {

using ScenePacket = embedded::Packet<embedded::kMaxContent>;

/// The objects that every packet speaks of, seen or not: the balls and then the landmarks, each
/// name once. Refuses more than a packet holds, and two names that a packet could not tell apart.
[[nodiscard]] Result<std::vector<std::string>> packet_names(const Field& field);

/// Makes the serial packets of docs/serial.md from scenes. It allocates nothing once warm.
class ScenePacker {
 public:
  /// Fails as `packet_names` does.
  [[nodiscard]] static Result<ScenePacker> of(const Profile& profile);

  /// Each named object's likeliest sighting comes first. What else is seen follows, the nearest
  /// first, as far as there is room. `age` is in seconds.
  [[nodiscard]] ScenePacket pack(const Scene& scene, double age, bool camera_lost = false);

 private:
  ScenePacker() = default;
  [[nodiscard]] embedded::Sighting sighting_of(const SeenObject& object);

  std::vector<std::string> names_;
  bool overhead_ = false;
  std::vector<const SeenObject*> others_;
  std::vector<embedded::Sighting> sightings_;
  std::string kind_;
};

}  // namespace ocellus
