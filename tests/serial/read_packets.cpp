// Reads bytes as a sketch would, and prints a line of JSON for each scene. The arguments name the
// objects to look up.

#include <cstdio>

#include "Ocellus.h"

struct OneByte {
  int byte;
  [[nodiscard]] int available() const { return 1; }
  [[nodiscard]] int read() const { return byte; }
};

int main(int count, char** names) {
  ocellus::embedded::Link link(UINT16_MAX);
  for (OneByte port{}; (port.byte = std::getchar()) != EOF;) {
    if (!link.poll(port, 0)) continue;
    const ocellus::embedded::SceneHead& scene = link.scene();
    std::printf(R"({"age": %d, "wrong_colors": %d, "camera_lost": %d, "pose": )", scene.age_ms,
                scene.wrong_colors, scene.camera_lost);
    std::printf(scene.has_pose ? "[%f, %f, %f]" : "null", scene.pose.x, scene.pose.y,
                scene.pose.heading);
    std::printf(R"(, "objects": [)");
    for (int i = 1; i < count; ++i) {
      const ocellus::embedded::Sighting object = link.find(names[i]);
      if (!link.lists(names[i])) return 1;
      if (i > 1) std::printf(", ");
      if (!object.seen) {
        std::printf("null");
        continue;
      }
      std::printf(R"({"pixel": [%d, %d], "position": )", object.column, object.row);
      std::printf(object.has_position ? "[%f, %f]}" : "null}", object.x, object.y);
    }
    std::printf("]}\n");
  }
  return link.damaged() == 0 ? 0 : 1;
}
