#include "ocellus/formats/geometry_text.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ocellus/formats/text.hpp"
#include "ocellus/vision/line_map.hpp"

namespace ocellus {
namespace {

std::string fixed(double value, int decimals) {
  return fmt::format("{:.{}f}", rounded(value, decimals), decimals);
}

std::string place_text(const Pose& pose) {
  return fmt::format("x {}, y {} cm, facing {}°", centimetres(pose.position.x),
                     centimetres(pose.position.y), degrees(pose.heading));
}

std::string position_text(const SeenObject& object, View view) {
  if (!object.position) {
    return fmt::format("at pixel ({:.0f}, {:.0f})", object.pixel.x, object.pixel.y);
  }
  const auto [x, y] = *object.position;
  if (view == View::kOverhead) {
    return fmt::format("at x {}, y {} cm", centimetres(x, 0), centimetres(y, 0));
  }
  return fmt::format("{} cm {} and {} cm {}", centimetres(std::abs(x), 0),
                     x < 0 ? "behind" : "ahead", centimetres(std::abs(y), 0),
                     y < 0 ? "right" : "left");
}

std::string_view source_text(HeightSource source) {
  if (source == HeightSource::kGiven) return "as given with --height";
  if (source == HeightSource::kLines) return "measured from the lines";
  return source == HeightSource::kLandmarks ? "measured from the landmarks' heights" : "a guess";
}

}  // namespace

bool gives_pose(const Profile& profile) {
  return profile.camera.placement && profile.camera.view != View::kOverhead &&
         has_layout(profile.field);
}

std::optional<Pose> likeliest_pose(const Localisation& localisation) {
  if (localisation.pose || localisation.candidates.empty()) return localisation.pose;
  return localisation.candidates.front();
}

std::vector<GeometryCheck::Frame> left_out_frames(const Calibration& calibration) {
  if (!calibration.geometry || calibration.profile.camera.view == View::kOverhead) return {};
  // The check counts only the frames that were used.
  std::vector<GeometryCheck::Frame> frames = calibration.geometry->check.frames;
  for (auto& frame : frames) frame.number = calibration.frames_used.at(frame.number);
  return frames;
}

std::string centimetres(double metres, int decimals) { return fixed(100 * metres, decimals); }

std::string degrees(double radians, int decimals) {
  return fixed(wrapped(radians) * 180 / std::numbers::pi, decimals);
}

std::string pose_text(const Localisation& localisation) {
  const std::optional<Pose> pose = likeliest_pose(localisation);
  if (!pose) return "lost: no place on the field fits the lines";
  if (localisation.status == PoseStatus::kAmbiguous) {
    return fmt::format("ambiguous, 1 of {}: {}", localisation.candidates.size(), place_text(*pose));
  }
  return fmt::format("{}at {} (±{} cm, ±{}°)",
                     localisation.status == PoseStatus::kPredicted ? "predicted " : "",
                     place_text(*pose), centimetres(localisation.position_error),
                     degrees(localisation.heading_error));
}

std::string objects_text(const Scene& scene, View view) {
  std::string text;
  for (const SeenObject& object : scene.objects) {
    text +=
        fmt::format("{}{} {}", text.empty() ? "" : "; ", object.kind, position_text(object, view));
  }
  return text.empty() ? "no objects" : text;
}

std::string height_text(const GeometryLearning& geometry) {
  return fmt::format("{} cm (±{}), {}", centimetres(geometry.camera.mounting.position.z),
                     centimetres(geometry.height_error), source_text(geometry.height_source));
}

std::string check_text(const GeometryCheck& check, View view) {
  if (check.frames.empty()) {
    return fmt::format("It rests on the corners that were given, and fits them to {:.1f} px.",
                       check.residual_px);
  }
  const std::string miss = fmt::format("typically {:.2f} px from the field's", check.residual_px);
  if (view == View::kOverhead) {
    return fmt::format("Parts of the lines that were left out of the fit are {}.", miss);
  }
  return fmt::format("{} of {} localised when left out of the fit, with lines {}.",
                     std::ranges::count_if(check.frames, &GeometryCheck::Frame::located),
                     counted(check.frames.size(), "frame"), miss);
}

std::string range_text(const GeometryCheck::Band& band) {
  return fmt::format("{:g} to {:g}", 100 * band.from, 100 * band.to);
}

}  // namespace ocellus
