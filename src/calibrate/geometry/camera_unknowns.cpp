#include "camera_unknowns.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "ocellus/core/spline.hpp"
#include "ocellus/optics/parameters.hpp"

namespace ocellus {
namespace {

// After the mounting's three come the centre's two, and then the optics' own.
constexpr int kCentre = 3;
constexpr int kShape = 5;
constexpr int kLensUnknowns = 4;

// Calls `visit(curve, harmonic)` in the order of the unknowns.
template <class Mirror, class Visit>
void for_each_curve(Mirror& mirror, const Visit& visit) {
  visit(mirror.angles, 0);
  for (auto* dents : {&mirror.lift, &mirror.swing}) {
    for (std::size_t i = 0; i < dents->size(); ++i) visit((*dents)[i], static_cast<int>(1 + i / 2));
  }
}

void move(FreeForm& mirror, std::span<const double> step) {
  constexpr double kLeastRise = 0.001;
  mirror.centre = mirror.centre + Vec2{step[kCentre], step[kCentre + 1]};
  int next = kShape;
  for_each_curve(mirror, [&](std::vector<double>& curve, int) {
    for (double& point : curve) point += step[next++];
  });
  // From the middle both ways, as the ends are known least.
  std::vector<double>& angles = mirror.angles;
  const std::size_t middle = angles.size() / 2;
  for (std::size_t i = middle; i > 0; --i) {
    angles[i - 1] = std::min(angles[i - 1], angles[i] - kLeastRise);
  }
  for (std::size_t i = middle + 1; i < angles.size(); ++i) {
    angles[i] = std::max(angles[i], angles[i - 1] + kLeastRise);
  }
}

// The magnification at the centre, which unlike fx does not trade off against xi.
double focal_of(const Unified& lens) { return lens.intrinsics.fx / (1 + lens.xi); }

void move(Unified& lens, std::span<const double> step) {
  Intrinsics& intrinsics = lens.intrinsics;
  const double focal = focal_of(lens) * std::exp(step[kShape]);
  const double aspect = intrinsics.fy / intrinsics.fx * std::exp(step[kShape + 1]);
  lens.xi = std::max(0.0, lens.xi + step[kShape + 2]);
  lens.distortion[0] += step[kShape + 3];
  intrinsics.fx = focal * (1 + lens.xi);
  intrinsics.fy = aspect * intrinsics.fx;
  intrinsics.centre = intrinsics.centre + Vec2{step[kCentre], step[kCentre + 1]};
}

class Beliefs {
 public:
  explicit Beliefs(NormalEquations* equations) : equations_(equations) {}

  // That `value` is near 0. It is the sum of `factors` times the unknowns from `first` on.
  void hold(double value, double sigma, int first, std::initializer_list<double> factors = {1}) {
    cost_ += value * value / (sigma * sigma);
    if (equations_ == nullptr) return;
    slopes_.assign(first, 0);
    slopes_.insert(slopes_.end(), factors);
    equations_->add(value, 1 / (sigma * sigma), slopes_);
  }

  void hold_centre(Vec2 offset, double sigma) {
    hold(offset.x, sigma, kCentre);
    hold(offset.y, sigma, kCentre + 1);
  }

  [[nodiscard]] double cost() const { return cost_; }

 private:
  NormalEquations* equations_;
  std::vector<double> slopes_;
  double cost_ = 0;
};

void believe(const FreeForm& mirror, const FreeForm& guess, const Freedom& freedom,
             Beliefs& beliefs) {
  beliefs.hold_centre(mirror.centre - guess.centre, 0.02 * mirror.radius);
  // The centre looks straight down, unless the mirror is a cone.
  beliefs.hold(mirror.angles[1], 0.3, kShape + 1);
  if (freedom.stiffness > 1) {
    // Where nothing fixes the scale, the smoothest curve would be a flat one.
    const std::size_t middle = mirror.angles.size() / 2;
    beliefs.hold(mirror.angles[middle] - guess.angles[middle], 0.02,
                 kShape + static_cast<int>(middle));
  }
  const double bend = 0.14 / (freedom.stiffness * std::sqrt(mirror.angles.size() - 3.0));
  int first = kShape;
  for_each_curve(mirror, [&](const std::vector<double>& c, int harmonic) {
    for (int i = 0; i < std::ssize(c); ++i) {
      const double depth = freedom.dents / std::max(harmonic, 1);
      if (harmonic > 0) beliefs.hold(c[i], depth, first + i);
      if (harmonic > 0 && i > 0) beliefs.hold(c[i] - c[i - 1], depth, first + i - 1, {-1, 1});
      if (harmonic > 0 || i < 2) continue;
      beliefs.hold(c[i] - 2 * c[i - 1] + c[i - 2], bend, first + i - 2, {1, -2, 1});
      if (i < 3) continue;
      beliefs.hold(c[i] - 3 * c[i - 1] + 3 * c[i - 2] - c[i - 3], bend / 2, first + i - 3,
                   {-1, 3, -3, 1});
    }
    first += static_cast<int>(c.size());
  });
}

void believe(const Unified& lens, Size size, const Unified& guess, Beliefs& beliefs) {
  beliefs.hold_centre(lens.intrinsics.centre - guess.intrinsics.centre, 0.012 * size.width);
  beliefs.hold(std::log(focal_of(lens) / focal_of(guess)), 0.7, kShape);
  beliefs.hold(std::log(lens.intrinsics.fy / lens.intrinsics.fx), 0.002, kShape + 1);
  beliefs.hold(lens.xi, 1, kShape + 2);
  beliefs.hold(lens.distortion[0], 0.05, kShape + 3);
}

void differentiate_mirror(const FreeForm& mirror, Vec2 pixel, Vec3 direction, Vec3 by_direction,
                          std::span<double> slopes) {
  const Vec2 aside{direction.x, direction.y};
  const Vec2 by_aside{by_direction.x, by_direction.y};
  const double sine = std::max(norm(aside), 1e-9);
  const double by_angle = dot(by_aside, aside) * direction.z / sine - by_direction.z * sine;
  const double distance = std::max(norm(pixel - mirror.centre), 1e-9);
  const Vec2 outward = (pixel - mirror.centre) / distance;

  std::size_t first = kShape;
  const auto spread = [&](const std::vector<double>& curve, double slope) {
    const SplineWeights weights(distance / mirror.radius, curve.size());
    for (std::size_t i = 0; i < 4; ++i) {
      slopes[first + weights.first + i] = slope * weights.shares[i];
    }
    first += curve.size();
  };
  const auto spread_dents = [&](const std::vector<std::vector<double>>& dents, double slope) {
    Vec2 wave = outward;
    for (std::size_t i = 0; i < dents.size(); i += 2) {
      spread(dents[i], slope * wave.x);
      spread(dents[i + 1], slope * wave.y);
      wave = turned(wave, outward);
    }
  };
  spread(mirror.angles, by_angle);
  spread_dents(mirror.lift, by_angle);
  spread_dents(mirror.swing, cross(aside, by_aside));
}

void scale_tangents(std::vector<double>& angles, double ratio) {
  const std::vector<double> before = angles;
  const auto scaled = [&](double angle) {
    return std::atan2(ratio * std::sin(angle), std::cos(angle));
  };
  std::ranges::transform(before, angles.begin(), scaled);
  // A spline does not pass through its control points, so they are corrected by what it misses.
  for (int pass = 0; pass < 4; ++pass) {
    for (std::size_t i = 1; i + 1 < angles.size(); ++i) {
      const double along = (i - 1.0) / (angles.size() - 3.0);
      angles[i] += scaled(spline_at(before, along)) - spline_at(angles, along);
    }
  }
}

}  // namespace

CameraUnknowns::CameraUnknowns(const Camera& guess, const Freedom& freedom)
    : guess_(guess), freedom_(freedom), count_(freedom.optics ? kShape : kCentre) {
  if (!freedom.optics) return;
  if (!freedom.shape) {
    ++count_;
  } else if (const auto* mirror = std::get_if<FreeForm>(&guess.optics)) {
    for_each_curve(*mirror,
                   [&](const auto& curve, int) { count_ += static_cast<int>(curve.size()); });
  } else {
    count_ += kLensUnknowns;
  }
}

Camera CameraUnknowns::moved(Camera camera, std::span<const double> step) const {
  camera.mounting.axes = rotation({step[0], step[1], 0}) * camera.mounting.axes;
  if (freedom_.height) camera.mounting.position.z *= std::exp(step[kLogHeight]);
  if (!freedom_.optics) return camera;
  if (!freedom_.shape) {
    move_in_image(camera.optics, {step[kCentre], step[kCentre + 1]}, std::exp(step[kShape]));
  } else if (auto* mirror = std::get_if<FreeForm>(&camera.optics)) {
    move(*mirror, step);
  } else {
    move(std::get<Unified>(camera.optics), step);
  }
  return camera;
}

double CameraUnknowns::weigh_beliefs(const Camera& camera, NormalEquations* equations) const {
  Beliefs beliefs(equations);
  if (freedom_.height) {
    beliefs.hold(std::log(camera.mounting.position.z / guess_.mounting.position.z), 0.7,
                 kLogHeight);
  }
  if (!freedom_.optics) return beliefs.cost();
  if (!freedom_.shape) {
    beliefs.hold_centre(centre_of(camera.optics) - centre_of(guess_.optics),
                        0.004 * camera.size.width);
  } else if (const auto* mirror = std::get_if<FreeForm>(&camera.optics)) {
    believe(*mirror, std::get<FreeForm>(guess_.optics), freedom_, beliefs);
    // Nobody means to tilt a mirror.
    beliefs.hold(camera.mounting.axes.z.y, 0.05, 0);
    beliefs.hold(-camera.mounting.axes.z.x, 0.05, 1);
  } else {
    believe(std::get<Unified>(camera.optics), camera.size, std::get<Unified>(guess_.optics),
            beliefs);
  }
  return beliefs.cost();
}

std::vector<Camera> CameraUnknowns::nudged(const Camera& camera) const {
  std::vector<Camera> nudges;
  for (int i = 0; i < count_; ++i) {
    std::vector<double> step(count_);
    step[i] = kNudge;
    nudges.push_back(moved(camera, step));
  }
  return nudges;
}

void CameraUnknowns::differentiate(const Camera& camera, std::span<const Camera> nudges, Vec2 pixel,
                                   Vec3 direction, const Sensitivity& sensitivity,
                                   std::span<double> slopes) const {
  std::ranges::fill(slopes, 0);
  const Vec3 by_turn = cross(direction, sensitivity.by_direction);
  slopes[0] = by_turn.x;
  slopes[1] = by_turn.y;
  if (freedom_.height) slopes[kLogHeight] = sensitivity.by_log_height;
  if (!freedom_.optics) return;
  slopes[kCentre] = -sensitivity.by_pixel.x;
  slopes[kCentre + 1] = -sensitivity.by_pixel.y;
  if (!freedom_.shape) {
    slopes[kShape] = -dot(sensitivity.by_pixel, pixel - centre_of(camera.optics));
    return;
  }
  if (const auto* mirror = std::get_if<FreeForm>(&camera.optics)) {
    const Mat3 to_optical = transposed(camera.mounting.axes);
    differentiate_mirror(*mirror, pixel, to_optical * direction,
                         to_optical * sensitivity.by_direction, slopes);
    return;
  }
  for (int i = kShape; i < count_; ++i) {
    if (const std::optional<Ray> ray = nudges[i].ray(pixel)) {
      slopes[i] = dot(sensitivity.by_direction, ray->direction - direction) / kNudge;
    }
  }
}

void allow_ripples(FreeForm& mirror) {
  // Halving a B-spline's spans, twice, leaves its curve as it is.
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<double> coarse = std::exchange(mirror.angles, {});
    for (std::size_t i = 1; i < coarse.size(); ++i) {
      mirror.angles.push_back((coarse[i - 1] + coarse[i]) / 2);
      if (i + 1 < coarse.size()) {
        mirror.angles.push_back((coarse[i - 1] + 6 * coarse[i] + coarse[i + 1]) / 8);
      }
    }
  }
}

void allow_dents(FreeForm& mirror) {
  if (!mirror.lift.empty()) return;
  mirror.lift.assign(10, std::vector<double>(6));
  mirror.swing.assign(6, std::vector<double>(5));
}

void smooth_dents(FreeForm& mirror) {
  mirror.lift.clear();
  mirror.swing.clear();
}

Camera at_height(Camera camera, double height) {
  const double ratio = camera.mounting.position.z / height;
  camera.mounting.position.z = height;
  const Vec3 axis = camera.mounting.axes.z;
  if (auto* mirror = std::get_if<FreeForm>(&camera.optics)) {
    scale_tangents(mirror->angles, ratio);
    camera.mounting.axes =
        rotation((1 / ratio - 1) * Vec3{axis.y, -axis.x, 0}) * camera.mounting.axes;
  } else if (auto* lens = std::get_if<Unified>(&camera.optics); lens != nullptr && axis.z < -0.9) {
    lens->intrinsics.fx /= ratio;
    lens->intrinsics.fy /= ratio;
  }
  return camera;
}

}  // namespace ocellus
