#include "report.hpp"

#include <algorithm>
#include <cmath>

#include "console.hpp"
#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/formats/report_html.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/picture.hpp"
#include "ocellus/robot/vision.hpp"

namespace ocellus::cli {
namespace {

constexpr int kPictureWidth = 1280;
constexpr int kPictureQuality = 80;
constexpr int kBirdseyeWidth = 720;

/// A mirror's farthest floor is only a smear from above, and would crowd out the rest.
std::optional<double> birdseye_reach(const CameraSetup& camera) {
  if (camera.view != View::kMirror || !camera.placement || camera.placement->range <= 0) return {};
  return 0.7 * camera.placement->range;
}

/// Keeps the frame that shows best whether forward and left are right: one with a ball well off to
/// one side, since people remember where they put it.
class BirdseyeChoice {
 public:
  explicit BirdseyeChoice(const Profile& profile) : profile_(profile) {}

  void offer(const Frame& frame, const Scene& scene) {
    if (!profile_.camera.placement) return;
    const double reach = birdseye_reach(profile_.camera).value_or(INFINITY);
    double merit = scene.localisation.status == PoseStatus::kLost ? 0 : 1;
    for (const SeenObject& object : scene.objects) {
      if (!object.position || norm(*object.position) > reach ||
          std::ranges::count(profile_.field.movables, object.kind, &Movable::name) == 0) {
        continue;
      }
      merit += object.confidence * (1 + std::abs(std::sin(2 * angle_of(*object.position))));
    }
    if (merit <= merit_) return;
    merit_ = merit;
    name_ = frame.short_name();
    frame_ = to_rgb(frame.image.view());
  }

  /// Nothing if the camera is not placed, or sees no floor.
  [[nodiscard]] Result<std::optional<ReportBirdseye>> picture() const {
    if (merit_ < 0) return std::nullopt;
    const Result<Birdseye> view = birdseye_for(
        profile_.camera, {.width = kBirdseyeWidth, .reach = birdseye_reach(profile_.camera)});
    Result<Dewarper> dewarper = dewarper_for(profile_.camera, view);
    if (!dewarper) return std::nullopt;
    return dewarper->rgb(view_of(frame_))
        .and_then([](const RgbImage& floor) { return encode_jpeg(floor, kPictureQuality); })
        .map([&](std::string jpeg) {
          return std::optional(ReportBirdseye{name_, std::move(jpeg), *view});
        });
  }

 private:
  const Profile& profile_;
  double merit_ = -1;
  std::string name_;
  RgbImage frame_;
};

}  // namespace

Result<std::string> make_report(FrameSource& source, const Calibration& calibration,
                                std::string_view profile_name) {
  const Profile& profile = calibration.profile;
  Vision vision(profile, {.stills = true});
  Progress progress("Reporting", calibration.frames_used.size());
  std::vector<ReportFrame> frames;
  BirdseyeChoice choice(profile);
  int number = -1;
  const auto drawn = source.for_each([&](const Frame& frame) -> Result<> {
    if (std::ranges::count(calibration.frames_used, ++number) == 0) return {};
    progress.advance();
    const ImageView& image = frame.image.view();
    const auto processed = vision.process(image, frame.time);
    if (!processed) return fail(about(frame.name(), processed.error()));
    const Scene& scene = **processed;
    choice.offer(frame, scene);
    const RgbImage overlay = draw_overlay(image, vision.labels(image), scene, profile);
    return encode_jpeg(shrink_to_width(overlay, kPictureWidth), kPictureQuality)
        .map([&](std::string jpeg) {
          frames.push_back({frame.short_name(), std::move(jpeg),
                            objects_text(scene, profile.camera.view), number, scene.localisation});
        });
  });
  return drawn.and_then([&] { return choice.picture(); })
      .map([&](const std::optional<ReportBirdseye>& birdseye) {
        return report_html(calibration, profile_name, frames, birdseye);
      });
}

}  // namespace ocellus::cli
