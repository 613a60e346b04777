#include "evidence.hpp"

#include <algorithm>
#include <cmath>

namespace ocellus {
namespace {

constexpr int kAcross = 9;  // Samples along each side of an object.

// From `margin` to one less that.
double inner(int index, double margin) { return margin + (1 - 2 * margin) * index / (kAcross - 1); }

bool holds(const Box& box, Vec2 pixel) {
  return pixel.x >= box.left && pixel.x <= box.right && pixel.y >= box.top && pixel.y <= box.bottom;
}

}  // namespace

Evidence::Evidence(const Field& field, const CameraSetup& camera)
    : field_(field), camera_(camera), testimonies_(field.colors.size() + 1) {}

bool Evidence::is_complete() const {
  constexpr std::size_t kFrames = 6;
  constexpr std::size_t kLargeFrames = 3;
  constexpr int kLarge = 2'100'000;
  return frames_.size() >=
         (camera_.size.width * camera_.size.height > kLarge ? kLargeFrames : kFrames);
}

ImageView Evidence::frame(std::size_t index) const {
  ImageView view = frames_[index].layout;
  view.data = frames_[index].bytes.data();
  return view;
}

void Evidence::add(const ImageView& frame, const Scene& scene) {
  frames_.push_back({frame, {frame.data, frame.data + bytes_in_use(frame)}});
  for (const SeenObject& object : scene.objects) note_object(frame, object);
  if (scene.localisation.status != PoseStatus::kSeen) return;
  if (const std::optional<Camera> camera = camera_.placed()) {
    for (const Landmark& landmark : field_.landmarks)
      note_landmark(frame, landmark, *camera, scene);
  }
}

// A ball fills the middle of its box, whatever the table makes of the pixels there. A landmark's
// box is mostly other things when it is seen aslant, so only the pose can speak for that.
void Evidence::note_object(const ImageView& frame, const SeenObject& object) {
  constexpr double kSure = 0.5;
  constexpr double kMargin = 0.25;
  if (object.confidence < kSure) return;
  ++testimonies_[object.color].sightings;
  if (std::ranges::count(field_.movables, object.kind, &Movable::name) == 0) return;
  const Box& box = object.box;
  for (int j = 0; j < kAcross; ++j) {
    for (int i = 0; i < kAcross; ++i) {
      note(frame,
           {std::lerp(box.left, box.right, inner(i, kMargin)),
            std::lerp(box.top, box.bottom, inner(j, kMargin))},
           testimonies_[object.color].tracked);
    }
  }
}

void Evidence::note_landmark(const ImageView& frame, const Landmark& landmark, const Camera& camera,
                             const Scene& scene) {
  constexpr double kLeastPixels = 6;  // Tall and wide. Less is all blur.
  constexpr double kMargin = 0.3;
  const auto pixel_at = [&](double along, double up) {
    const Vec2 place = scene.pose->to_robot(landmark.from + along * (landmark.to - landmark.from));
    return camera.pixel({place.x, place.y, std::lerp(landmark.bottom, landmark.top, up)});
  };
  const auto spans = [](std::optional<Vec2> from, std::optional<Vec2> to) {
    return from && to && norm(*to - *from) >= kLeastPixels;
  };
  if (!spans(pixel_at(0.5, 0), pixel_at(0.5, 1)) || !spans(pixel_at(0, 0.5), pixel_at(1, 0.5))) {
    return;
  }
  const auto is_covered = [&](Vec2 pixel) {
    return std::ranges::any_of(scene.objects, [&](const SeenObject& object) {
      return object.kind != landmark.name && holds(object.box, pixel);
    });
  };
  for (int j = 0; j < kAcross; ++j) {
    for (int i = 0; i < kAcross; ++i) {
      const std::optional<Vec2> pixel = pixel_at(inner(i, kMargin / 2), inner(j, kMargin));
      if (pixel && !is_covered(*pixel)) note(frame, *pixel, testimonies_[landmark.color].projected);
    }
  }
}

void Evidence::note(const ImageView& frame, Vec2 pixel, std::vector<Rgb>& colors) const {
  if (!holds({0, 0, frame.size.width - 1, frame.size.height - 1}, pixel)) return;
  const int x = static_cast<int>(std::lrint(pixel.x));
  const int y = static_cast<int>(std::lrint(pixel.y));
  if (camera_.hidden.empty() || camera_.hidden(x, y) == 0) colors.push_back(rgb_at(frame, x, y));
}

}  // namespace ocellus
