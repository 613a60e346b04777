#include "mirror_keeper.hpp"

#include "ocellus/optics/parameters.hpp"
#include "ocellus/vision/obstacles.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kViews = 6;
constexpr int kFramesToFit = 8;

RigWatch watch_for(const CameraSetup& camera) { return {camera.hidden, centre_of(*camera.optics)}; }

}  // namespace

bool MirrorKeeper::can_keep(const Profile& profile) {
  const Field& field = profile.field;
  return profile.camera.view == View::kMirror && profile.camera.placed() &&
         !profile.camera.hidden.empty() && field.lines && has_layout(field) &&
         field.lines->color != field.floor.color;
}

MirrorKeeper::MirrorKeeper(const Profile& profile, const VisionOptions& options)
    : profile_(profile),
      calibrated_(profile.camera),
      launcher_(options.launcher),
      live_(options.live),
      rig_(watch_for(calibrated_)) {}

std::optional<CameraSetup> MirrorKeeper::collect(Scene& scene) {
  if (!work_.valid() || !(live_ ? has_ended(work_) : ++frames_ >= kFramesToFit))
    return std::nullopt;
  work_.get();
  const std::shared_ptr<Job> job = std::exchange(job_, nullptr);
  Refit& refit = job->result;
  if (refit.verdict != Refit::Verdict::kRefitted) {
    // A robot off its field would otherwise spend its time on this.
    constexpr int kMostDoublings = 5;
    rest_ = (shift_ ? 5 : 60) << std::min(vain_jobs_++, kMostDoublings);
    if (refit.verdict == Refit::Verdict::kNoFit) return std::nullopt;
    // So this is as well as this camera ever does.
    poor_support_ = std::min(poor_support_, support_ - 0.1);
    if (job->task.shift) start_afresh(profile_.camera);
    return std::nullopt;
  }
  if (!shift_) scene.events.emplace_back("camera_moved");
  scene.events.emplace_back("camera_refitted");
  CameraSetup camera = profile_.camera;
  camera.optics = std::move(refit.camera.optics);
  camera.placement->mounting = refit.camera.mounting;
  constexpr double kRefitError = 0.015;  // Its few views are all from about one place.
  camera.placement->scale_error = std::hypot(calibrated_.placement->scale_error, kRefitError);
  camera.hidden = std::move(refit.hidden);
  start_afresh(camera);
  vain_jobs_ = 0;
  return camera;
}

std::optional<Pose> MirrorKeeper::last_pose() const {
  constexpr double kMoment = 2;
  return time_ - posed_at_ < kMoment ? pose_ : std::nullopt;
}

void MirrorKeeper::start_afresh(const CameraSetup& camera) {
  rig_ = watch_for(camera);
  shift_.reset();
  support_ = kFirstSupport;
}

std::optional<CameraSetup> MirrorKeeper::roll_back() {
  if (profile_.camera == calibrated_) return std::nullopt;
  work_ = {};
  job_.reset();
  start_afresh(calibrated_);
  heeds_lines_ = false;
  return calibrated_;
}

void MirrorKeeper::watch(const ImageView& frame, const FloorOutline& outline,
                         const Palette& palette, Scene& scene) {
  if (const std::optional<RigShift> shift = rig_.update(frame)) {
    if (!std::exchange(shift_, shift)) {
      scene.events.emplace_back("camera_moved");
      rest_ = vain_jobs_ = 0;
      // The views so far may be from before the knock.
      if (!work_.valid()) job_.reset();
    }
  }
  const bool is_suspect = lines_misfit(outline, scene) || shift_;
  rest_ = std::max(rest_ - 1, 0);
  if (is_suspect && rest_ == 0 && !job_) {
    job_ = std::make_shared<Job>(Job{{profile_.field, *calibrated_.placed(), calibrated_.hidden,
                                      *profile_.camera.placed(), shift_}});
    frames_ = 0;
  }
  if (job_ && !work_.valid()) gather(frame, outline, palette);
  time_ = scene.time;
  if (!shift_) {
    if (scene.pose) std::tie(pose_, posed_at_) = std::pair(scene.pose, time_);
    return;
  }
  scene.pose.reset();
  scene.localisation.status = PoseStatus::kLost;
  scene.localisation.pose.reset();
  scene.localisation.candidates.clear();
  std::erase_if(scene.objects,
                [](const SeenObject& object) { return object.kind == ObstacleFinder::kKind; });
  for (SeenObject& object : scene.objects) object.position.reset();
}

// This also finds a knock that came before the first frame, or that took the edges out of reach.
bool MirrorKeeper::lines_misfit(const FloorOutline& outline, const Scene& scene) {
  constexpr double kFrames = 30;
  if (outline.empty() || scene.light.status != LightStatus::kKnown) return false;
  const bool is_lost = scene.localisation.status == PoseStatus::kLost;
  support_ += ((is_lost ? 0 : scene.localisation.support) - support_) / kFrames;
  return heeds_lines_ && support_ < poor_support_;
}

// With only the lines to go by, views are spread over longer than a robot rocks or is lifted for.
void MirrorKeeper::gather(const ImageView& frame, const FloorOutline& outline,
                          const Palette& palette) {
  constexpr int kTracks = 110;
  constexpr std::size_t kLeastPoints = 40;
  const Field& field = profile_.field;
  if (frames_++ % (shift_ ? 2 : 8) != 0 || outline.empty() ||
      palette.find(field.floor.color) == nullptr || palette.find(field.lines->color) == nullptr) {
    return;
  }
  LineScanner scanner(palette, field.floor.color, field.lines->color, profile_.camera.hidden);
  const std::span<const LinePoint> points = scanner.scan(frame, outline, kTracks);
  if (points.size() >= kLeastPoints) job_->task.views.emplace_back(points.begin(), points.end());
  if (job_->task.views.size() < kViews) return;
  work_ = launcher_([job = job_] { job->result = refit_camera(job->task); });
  frames_ = 0;
}

}  // namespace ocellus
