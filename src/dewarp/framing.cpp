// Chooses what a view shows, and how large it is, from what the camera sees.

#include <algorithm>
#include <vector>

#include "ocellus/core/numbers.hpp"
#include "ocellus/dewarp/views.hpp"

namespace ocellus {
namespace {

constexpr int kSurveySteps = 96;
constexpr double kLongestUsualSide = 4096;

/// A panorama smears the few pixels below this over its whole width.
constexpr double kLowestUsualElevation = -75 * kDegree;
constexpr double kWidestUsualPerspective = 100 * kDegree;
/// In camera heights. So far off, a pixel covers 37 times as much floor as under the camera.
constexpr double kUsualReach = 6;

double heading_of(Vec3 direction) { return angle_of({direction.x, direction.y}); }
double elevation_of(Vec3 direction) {
  return std::atan2(direction.z, norm(Vec2{direction.x, direction.y}));
}

/// Without a mask, a wide model may give rays to dark corners, so only the middle is trusted.
bool shows_scene(const CameraSetup& setup, int x, int y) {
  if (!setup.hidden.empty() && setup.hidden(x, y) != 0) return false;
  Vec2 half = Vec2{1.0 * setup.size.width, 1.0 * setup.size.height} / 2;
  const Vec2 offset = Vec2{x + 0.5, y + 0.5} - half;
  if (setup.view == View::kMirror) {
    if (!setup.hidden.empty() && setup.hidden(0, 0) != 0) return true;
    half.x = half.y = std::min(half.x, half.y);
  }
  return std::hypot(offset.x / half.x, offset.y / half.y) <= 1;
}

/// What a grid of the frame's pixels looks at.
class Survey {
 public:
  struct Sight {
    Vec3 direction;
    std::optional<Vec2> floor;
    double pixels_per_radian = 0;
  };

  static Result<Survey> of(const CameraSetup& setup) {
    return camera_of(setup).and_then([&](const Camera& camera) -> Result<Survey> {
      Survey survey(camera.mounting);
      for (int row = 0; row <= kSurveySteps; ++row) {
        for (int column = 0; column <= kSurveySteps; ++column) {
          const int x = column * (setup.size.width - 1) / kSurveySteps;
          const int y = row * (setup.size.height - 1) / kSurveySteps;
          if (shows_scene(setup, x, y)) survey.add(camera, {1.0 * x, 1.0 * y});
        }
      }
      if (!survey.sights_.empty()) return survey;
      return fail("bad_optics", "the optics give no ray to any pixel in view; calibrate again");
    });
  }

  [[nodiscard]] const Mounting& mounting() const { return mounting_; }

  /// The value that `share` of the sights stay below, of those that `measure` gives one.
  template <class Measure>
  [[nodiscard]] std::optional<double> quantile(double share, const Measure& measure) const {
    std::vector<double> values;
    for (const Sight& sight : sights_) {
      if (const std::optional<double> value = measure(sight)) values.push_back(*value);
    }
    if (values.empty()) return std::nullopt;
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
  }

  [[nodiscard]] double elevation(double share) const {
    return quantile(share, [](const Sight& s) { return elevation_of(s.direction); }).value_or(0);
  }

  /// Twice the widest turn from `ahead` towards `aside`, of sights near the plane of those two.
  [[nodiscard]] double fov(Vec3 ahead, Vec3 aside) const {
    const auto turn = [&](const Sight& s) {
      const Vec2 in_plane{dot(s.direction, ahead), dot(s.direction, aside)};
      return norm(in_plane) > 0.7 ? std::optional(std::abs(angle_of(in_plane))) : std::nullopt;
    };
    return std::max(kDegree, 2 * quantile(1, turn).value_or(kPi));
  }

  [[nodiscard]] double pixels_per_radian() const {
    return quantile(0.5, [](const Sight& s) { return s.pixels_per_radian; }).value_or(1);
  }

 private:
  explicit Survey(const Mounting& mounting) : mounting_(mounting) {}

  void add(const Camera& camera, Vec2 pixel) {
    const auto ray = camera.ray(pixel);
    const auto right = camera.ray(pixel + Vec2{1, 0});
    const auto below = camera.ray(pixel + Vec2{0, 1});
    if (!ray || !right || !below) return;
    const double solid_angle =
        norm(cross(right->direction - ray->direction, below->direction - ray->direction));
    if (!(solid_angle > 0)) return;
    sights_.push_back({ray->direction, camera.floor_point(pixel), 1 / std::sqrt(solid_angle)});
  }

  Mounting mounting_;
  std::vector<Sight> sights_;
};

Result<> check_options(const ViewOptions& options, double widest_fov) {
  struct Limit {
    std::string_view name;
    std::optional<double> value;
    double low;
    double high;
    bool is_angle = true;
  };
  for (const auto& [name, value, low, high, is_angle] :
       {Limit{"width", options.width, 1, kMaxImageSide, false},
        Limit{"height", options.height, 1, kMaxImageSide, false},
        Limit{"reach", options.reach, 0.001, 1000, false},
        Limit{"heading", options.heading, -2 * kPi, 2 * kPi},
        Limit{"fov", options.fov, kDegree, widest_fov},
        Limit{"elevation", options.elevation, -kPi / 2, kPi / 2},
        Limit{"top", options.top, -kPi / 2, kPi / 2},
        Limit{"bottom", options.bottom, -kPi / 2, kPi / 2}}) {
    // The slack lets through pi as people round it.
    const double slack = is_angle ? 0.001 : 0;
    if (!value || (*value >= low - slack && *value <= high + slack)) continue;
    const std::string unit =
        is_angle ? fmt::format(" radians ({:.0f} to {:.0f} degrees)", low / kDegree, high / kDegree)
                 : "";
    return fail("bad_option", "{} must be from {:.5g} to {:.5g}{}, not {:g}", name, low, high, unit,
                *value);
  }
  return {};
}

/// The size that was asked for. What was left open follows `natural`.
Result<Size> size_for(const ViewOptions& options, Vec2 natural) {
  double scale = std::min(1.0, kLongestUsualSide / std::max(natural.x, natural.y));
  if (options.width) scale = *options.width / natural.x;
  if (options.height) scale = *options.height / natural.y;
  const auto side = [&](double length) {
    return static_cast<int>(std::lround(std::clamp<double>(scale * length, 1, kMaxImageSide)));
  };
  const Size size{options.width.value_or(side(natural.x)),
                  options.height.value_or(side(natural.y))};
  if (std::int64_t{size.width} * size.height <= kMaxImagePixels) return size;
  return fail("bad_option", "a picture of {}x{} is too large: the most is {} pixels", size.width,
              size.height, kMaxImagePixels);
}

/// How far the camera sees the floor, in the direction `along`.
std::optional<double> floor_reach(const Survey& survey, Vec2 along) {
  return survey.quantile(1, [&](const Survey::Sight& sight) {
    return sight.floor ? std::optional(dot(*sight.floor, along)) : std::nullopt;
  });
}

}  // namespace

Result<Panorama> panorama_for(const CameraSetup& setup, const ViewOptions& options) {
  const auto survey = check_options(options, 2 * kPi).and_then([&] { return Survey::of(setup); });
  if (!survey) return fail(survey.error());
  const bool all_round = setup.view != View::kForward;
  const double ahead = all_round ? 0 : heading_of(survey->mounting().axes.z);
  const Vec2 level = towards(ahead);
  const double seen =
      all_round ? 2 * kPi : survey->fov({level.x, level.y, 0}, {-level.y, level.x, 0});
  const double top = survey->elevation(0.995);
  const double lowest = survey->elevation(0.005);
  const double floor = top > -kPi / 4 ? kLowestUsualElevation : -kPi / 2;

  const Panorama view{.heading = options.heading.value_or(ahead),
                      .fov = options.fov.value_or(seen),
                      .top = options.top.value_or(top),
                      .bottom = options.bottom.value_or(std::max(lowest, floor))};
  if (view.top <= view.bottom) {
    return fail("bad_option", "the top, {:.3f} radians, must be above the bottom, {:.3f}", view.top,
                view.bottom);
  }
  return size_for(options, survey->pixels_per_radian() * Vec2{view.fov, view.top - view.bottom})
      .map(
          [&](Size size) { return Panorama{size, view.heading, view.fov, view.top, view.bottom}; });
}

Result<Birdseye> birdseye_for(const CameraSetup& setup, const ViewOptions& options) {
  const auto survey = check_options(options, 2 * kPi).and_then([&] { return Survey::of(setup); });
  if (!survey) return fail(survey.error());
  if (!floor_reach(*survey, {1, 0})) {
    return fail("no_floor", "the camera, as it is mounted, does not see the floor");
  }
  const Vec3 position = survey->mounting().position;
  const double checked = setup.placement ? setup.placement->range : 0;
  const double limit = norm(Vec2{position.x, position.y}) +
                       std::max(0.001, checked > 0 ? checked : kUsualReach * position.z);
  const auto reach = [&](Vec2 along) {
    const double farthest = std::max(floor_reach(*survey, along).value_or(0),
                                     floor_reach(*survey, -1 * along).value_or(0));
    return options.reach.value_or(std::clamp(farthest, 0.001, limit));
  };

  // Half of what is shown, across the picture and up it.
  Vec2 half{reach({0, 1}), reach({1, 0})};
  if (setup.view == View::kMirror) half.x = half.y = std::max(half.x, half.y);
  if (setup.view == View::kForward) half.y /= 2;
  const double longest = std::max(setup.size.width, setup.size.height);
  return size_for(options, longest / std::max(half.x, half.y) * half).map([&](Size size) {
    const double step = 2 * std::max(half.x / size.width, half.y / size.height);
    return Birdseye{size, {setup.view == View::kForward ? step * size.height / 2 : 0, 0}, step};
  });
}

Result<Perspective> perspective_for(const CameraSetup& setup, const ViewOptions& options) {
  const auto survey =
      check_options(options, 175 * kDegree).and_then([&] { return Survey::of(setup); });
  if (!survey) return fail(survey.error());
  const Vec3 axis = survey->mounting().axes.z;
  Perspective usual{.elevation = -kPi / 2, .fov = kPi / 2};
  Vec2 natural{1.0 * setup.size.width, 1.0 * setup.size.height};

  if (setup.view == View::kMirror) {
    // The picture's top edge is at the mirror's rim, or the horizon in its upper part.
    natural = 2 * survey->pixels_per_radian() * Vec2{1, 0.75};
    const double half_height = std::atan(0.75 * std::tan(options.fov.value_or(usual.fov) / 2));
    usual.elevation =
        std::clamp(survey->elevation(0.995) - half_height, -kPi / 2, -half_height / 3);
  } else {
    if (setup.view == View::kForward) {
      usual.heading = heading_of(axis);
      usual.elevation = elevation_of(axis);
    }
    const Vec3 left{-std::sin(usual.heading), std::cos(usual.heading), 0};
    const Mat3& axes = survey->mounting().axes;
    if (std::abs(dot(axes.y, left)) > std::abs(dot(axes.x, left))) std::swap(natural.x, natural.y);
    usual.fov = std::min(survey->fov(axis, left), kWidestUsualPerspective);
  }
  return size_for(options, natural).map([&](Size size) {
    return Perspective{size, options.heading.value_or(usual.heading),
                       options.elevation.value_or(usual.elevation),
                       options.fov.value_or(usual.fov)};
  });
}

}  // namespace ocellus
