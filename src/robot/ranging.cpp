#include "ranging.hpp"

#include <algorithm>

namespace ocellus {
namespace {

// Rows, and as many columns, to look along.
constexpr int kToTrack = 18;
constexpr int kToSearch = 110;

// A goal whose colour is not known can tell nothing, as on a home field that has none.
Field as_visible(const Profile& profile) {
  Field field = profile.field;
  std::erase_if(field.landmarks, [&](const Landmark& landmark) {
    return profile.palette.find(landmark.color) == nullptr;
  });
  return field;
}

}  // namespace

Ranging::Locating::Locating(const Profile& profile, const Lines& lines, const Camera& camera,
                            double error_px)
    : floor(camera),
      scanner(profile.palette, profile.field.floor.color, lines.color, profile.camera.hidden),
      localiser(as_visible(profile), error_px),
      line_width(lines.width) {
  marks.reserve(kToSearch * LineScanner::kMostPerTrack);
  sightings.reserve(profile.field.landmarks.size() + profile.field.movables.size());
}

Ranging::Ranging(const Profile& profile, Camera camera, const Placement& placement)
    : field_(profile.field),
      camera_(std::move(camera)),
      placement_(placement),
      placer_(profile.field, camera_, placement_) {
  const Field& field = profile.field;
  const LearnedColor* const floor = profile.palette.find(field.floor.color);
  if (profile.camera.view == View::kOverhead || floor == nullptr) return;
  obstacles_.emplace(field, camera_, profile.camera.hidden, floor->typical);
  const double error_px = edge_error(camera_.size, placement);
  if (field.lines && has_layout(field) && profile.palette.find(field.lines->color) != nullptr) {
    locating_.emplace(profile, *field.lines, camera_, error_px);
  }
  if (!std::ranges::all_of(faces_of(field), &Face::is_wall)) {
    by_landmarks_.emplace(field, camera_, error_px);
  }
  known_ = colors_of(profile.palette);
}

void Ranging::use(const Palette& palette) {
  const LearnedColor* const floor = palette.find(field_.floor.color);
  if (floor == nullptr) return;
  known_ = colors_of(palette);
  if (obstacles_) obstacles_->use(floor->typical);
  if (locating_ && field_.lines && palette.find(field_.lines->color) != nullptr) {
    locating_->scanner.use(palette);
  }
}

void Ranging::place(const Pose& pose) {
  if (locating_) locating_->localiser.place(pose);
  if (by_landmarks_) by_landmarks_->place(pose);
}

void Ranging::reset() {
  if (locating_) locating_->localiser.reset();
  if (by_landmarks_) by_landmarks_->reset();
}

void Ranging::keep_to_field(const LabelImage& by_color, LabelImage& labels) {
  if (by_landmarks_ && !field_.lines) by_landmarks_->keep_to_field(by_color, labels);
}

void Ranging::complete(const ImageView& frame, const Surroundings& around, const Motion& motion,
                       Scene& scene) {
  if (locating_) locate(*locating_, frame, around.outline, motion, scene);
  if (by_landmarks_) locate(*by_landmarks_, frame, around, motion, scene);
  for (SeenObject& object : scene.objects) placer_.place(object, scene.localisation);
  const std::vector<Pose>& twins = scene.localisation.candidates;
  if (obstacles_) {
    obstacles_->find(frame, around, twins.size() == 2 ? twins.front() : scene.pose, placer_,
                     scene.objects);
  }
}

void Ranging::locate(Locating& with, const ImageView& frame, const FloorOutline& outline,
                     const Motion& motion, Scene& scene) const {
  with.sightings.clear();
  for (const SeenObject& object : scene.objects) {
    if (const std::optional<Ray> ray = camera_.ray(object.pixel)) {
      with.sightings.push_back({object.kind, angle_of({ray->direction.x, ray->direction.y})});
    }
  }
  const auto observe = [&](int tracks) {
    with.floor.mark(with.scanner.scan(frame, outline, tracks), with.line_width, with.marks);
    return Observation{scene.time, with.marks, with.sightings, motion};
  };
  if (!with.localiser.track(observe(with.localiser.is_tracking() ? kToTrack : 0))) {
    with.localiser.search(observe(kToSearch));
  }
  report(with.localiser.result(), scene);
}

// Lines are quicker and fix a pose better, so landmarks are asked only where they give none.
void Ranging::locate(LandmarkLocaliser& with, const ImageView& frame, const Surroundings& around,
                     const Motion& motion, Scene& scene) const {
  if (locating_ && scene.pose) return with.reset();
  const Localisation& found =
      with.update({frame, around.hidden, known_, around.label_at}, scene.time, motion);
  if (!locating_ || found.status == PoseStatus::kSeen) report(found, scene);
}

void Ranging::report(const Localisation& found, Scene& scene) const {
  scene.localisation.candidates.reserve(found.candidates.capacity());
  scene.localisation = found;
  scene.pose = scene.localisation.pose;
  if (!scene.pose) return;
  // What is wrong with the camera is the same in every frame, so no fit can see it.
  constexpr double kLean = 0.025;
  double& error = scene.localisation.position_error;
  error = std::hypot(error, kLean * camera_.mounting.position.z,
                     placement_.scale_error * norm(scene.pose->position));
}

}  // namespace ocellus
