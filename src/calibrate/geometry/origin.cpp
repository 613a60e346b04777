#include <algorithm>
#include <cmath>
#include <numbers>

#include "ocellus/color/tint.hpp"
#include "ocellus/core/hsv.hpp"
#include "ocellus/core/statistics.hpp"
#include "steps.hpp"

namespace ocellus {
namespace {

constexpr int kBodySpokes = 72;

// Where the floor begins along a spoke, in the frames that show most of it.
std::optional<Vec2> body_edge(const FrameStore& store, const ColorLearning& colors, Label floor,
                              const Camera& camera, Vec2 centre, Vec2 outward) {
  constexpr int kRun = 4;
  const int scale = store.fine_scale();
  std::vector<double> radii;
  for (int index = 0; const StoredFrame& frame : store.frames()) {
    const ColorTable& table = colors.palette_of(index++).table;
    for (int radius = 0, run = 0;; ++radius) {
      const Vec2 place = centre / scale + radius * outward;
      const int x = static_cast<int>(std::lrint(place.x));
      const int y = static_cast<int>(std::lrint(place.y));
      if (!frame.fine.size().contains(x, y)) break;
      run = table[frame.fine(x, y)] == floor ? run + 1 : 0;
      if (run < kRun) continue;
      radii.push_back(scale * (radius - kRun + 0.5));
      break;
    }
  }
  return radii.empty() ? std::nullopt : camera.floor_point(centre + quantile(radii, 0.2) * outward);
}

// The centre of the floor that the robot hides, if that is a disc.
std::optional<Vec2> body_centre(const std::vector<Vec2>& edge, double height) {
  constexpr double kRoundShare = 0.6;
  std::vector<double> radii(edge.size());
  std::ranges::transform(edge, radii.begin(), [](Vec2 point) { return norm(point); });
  Vec3 circle{0, 0, median(radii)};
  const auto miss = [](Vec3 of, Vec2 point) { return norm(point - Vec2{of.x, of.y}) - of.z; };
  const RobustLoss loss{0.02 * circle.z};
  const auto cost = [&](Vec3 state, NormalEquations* equations) {
    double sum = 0;
    for (const Vec2 point : edge) {
      const double residual = miss(state, point);
      const Vec2 way = (point - Vec2{state.x, state.y}) / (residual + state.z);
      sum += loss.cost(residual);
      if (equations != nullptr) {
        equations->add(residual, loss.weight(residual), std::array{-way.x, -way.y, -1.0});
      }
    }
    return sum;
  };
  if (!(circle.z > 0)) return std::nullopt;
  minimise(circle, {3}, cost, [](Vec3 state, const Step& step) {
    return state + Vec3{step.shared[0], step.shared[1], step.shared[2]};
  });
  const auto round = std::ranges::count_if(
      edge, [&](Vec2 point) { return std::abs(miss(circle, point)) < 2 * loss.scale; });
  const Vec2 centre{circle.x, circle.y};
  return round > kRoundShare * kBodySpokes && norm(centre) < 0.15 * height ? std::optional(centre)
                                                                           : std::nullopt;
}

bool looks_like(Rgb color, const ColorWord& word) {
  constexpr double kLeastAgreement = 0.25;
  const Vec2 seen = tint_of(color);
  const Vec2 meant = tint_of(rgb_of({word.hue, word.saturation, word.value}));
  return dot(seen, meant) > std::max(kLeastAgreement, 0.85 * norm(seen) * norm(meant));
}

// How many of some points on the landmarks have about their hues. From above they are too thin to
// have been learned.
int landmarks_in_place(const Camera& camera, const Field& field, const FrameStore& store) {
  constexpr int kAlong = 12;
  const RgbImage& image = store.frames().front().fine;
  int count = 0;
  for (const Landmark& landmark : field.landmarks) {
    const std::optional<ColorWord> word = find_color_word(field.colors[landmark.color - 1].word);
    for (int i = 0; word && i < 3 * kAlong; ++i) {
      const Vec2 foot = landmark.from + (i % kAlong + 0.5) / kAlong * (landmark.to - landmark.from);
      const double height = std::lerp(landmark.bottom, landmark.top, (i + 0.5) / (3 * kAlong));
      const std::optional<Vec2> pixel = camera.pixel({foot.x, foot.y, height});
      if (!pixel || !(norm(*pixel) < kMaxImageSide)) continue;
      const int x = static_cast<int>(std::lrint(pixel->x)) / store.fine_scale();
      const int y = static_cast<int>(std::lrint(pixel->y)) / store.fine_scale();
      count += image.size().contains(x, y) && looks_like(image(x, y), *word) ? 1 : 0;
    }
  }
  return count;
}

Vec2 middle_of_view(const Camera& camera) {
  return camera.floor_point(Vec2{0.5 * camera.size.width, 0.5 * camera.size.height})
      .value_or(Vec2{});
}

bool is_as_told(const Camera& camera, const OverheadSetup& setup) {
  const Vec2 middle = middle_of_view(camera);
  return (!setup.x_towards || dot(x_in_image(camera), way_of(*setup.x_towards)) > 0.5) &&
         setup.part.x * middle.x >= 0 && setup.part.y * middle.y >= 0;
}

}  // namespace

Camera on_robot(Camera camera, const Mat3& assumed_axes, const FrameStore& store,
                const ColorLearning& colors, Label floor) {
  // Tilting has turned the camera a little about the vertical, which lines cannot see.
  const Vec3 ahead = camera.mounting.axes * (transposed(assumed_axes) * Vec3{1, 0, 0});
  camera.mounting.axes = rotation({0, 0, -std::atan2(ahead.y, ahead.x)}) * camera.mounting.axes;
  if (colors.view != View::kMirror || !colors.body_centre) return camera;

  // A mirror that is off the camera's axis shows the floor much as one over another place does. So
  // the lines and the body each say where the robot is, and the body somewhat better.
  constexpr double kBodysSay = 0.65;
  std::vector<Vec2> edge;
  for (int i = 0; i < kBodySpokes; ++i) {
    const Vec2 outward = towards(2 * std::numbers::pi * i / kBodySpokes);
    if (const auto point = body_edge(store, colors, floor, camera, *colors.body_centre, outward)) {
      edge.push_back(*point);
    }
  }
  if (const std::optional<Vec2> centre = body_centre(edge, camera.mounting.position.z)) {
    camera.mounting.position = camera.mounting.position - kBodysSay * Vec3{centre->x, centre->y, 0};
  }
  return camera;
}

Vec2 way_of(Forward side) {
  constexpr std::array<Vec2, 4> kWays{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};
  return kWays.at(static_cast<std::size_t>(side));
}

Vec2 x_in_image(const Camera& overhead) {
  const Vec2 way{overhead.mounting.axes.x.x, overhead.mounting.axes.y.x};
  return way / norm(way);
}

Result<Camera> over_field(const Solution& solution, const Field& field, const FrameStore& store,
                          const OverheadSetup& setup) {
  constexpr int kClearLead = 5;
  const auto from = [&](const Pose& pose) {
    Camera camera = solution.camera;
    camera.mounting = {{pose.position.x, pose.position.y, camera.mounting.position.z},
                       rotation({0, 0, pose.heading}) * camera.mounting.axes};
    return camera;
  };
  // The views of an overhead camera share one pose, which is its place on the field.
  const auto support = [](const std::optional<PoseFit>& fit) { return fit ? fit->support : 0; };
  const Pose pose = std::ranges::max(solution.poses, {}, support).value_or(PoseFit{}).pose;
  std::vector<Camera> cameras{from(pose)};
  if (LineMap(solution.layout.lines()).symmetric()) cameras.push_back(from(opposite(pose)));
  std::erase_if(cameras, [&](const Camera& camera) { return !is_as_told(camera, setup); });
  if (cameras.empty()) {
    const Camera camera = from(pose);
    const Vec2 middle = middle_of_view(camera);
    const Vec2 way = x_in_image(camera);
    return fail("wrong_part",
                "The lines put the middle of the image at x = {:.2f}, y = {:.2f} m with +x towards "
                "its {}, or on a symmetric field, the other way round. Check --part and "
                "--x-towards.",
                middle.x, middle.y,
                std::abs(way.x) > std::abs(way.y) ? (way.x > 0 ? "right" : "left")
                                                  : (way.y > 0 ? "bottom" : "top"));
  }
  if (cameras.size() == 1) return cameras.front();

  const int lead =
      landmarks_in_place(cameras[0], field, store) - landmarks_in_place(cameras[1], field, store);
  // Where no landmark tells, the field's x leads to the right of the image, or else up it.
  const bool right_way =
      std::abs(lead) >= kClearLead ? lead > 0 : dot(towards(pose.heading), {0.3, 1}) > 0;
  return cameras[right_way ? 0 : 1];
}

}  // namespace ocellus
