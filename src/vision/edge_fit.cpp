#include "ocellus/vision/edge_fit.hpp"

#include <algorithm>
#include <array>

#include "edge_trace.hpp"
#include "ocellus/core/least_squares.hpp"

namespace ocellus {
namespace {

constexpr int kFloorEdgeProbes = 16;  // To either side of the gaze, for a view all round.
constexpr double kLeanError = 0.005;
constexpr double kFitting = 2.5;  // In `error_px`: an edge that is off by less is in its place.
constexpr std::array kShares{0.2, 0.5, 0.8};

Vec2 seen_from_above(Vec3 v) { return {v.x, v.y}; }

}  // namespace

/// How far a ray passes from an edge, in pixels, and how that changes.
struct EdgeFitter::Residual {
  double px = 0;
  Vec3 by_pose;
  Vec3 by_lean;
};

/// One pass over the edges.
struct EdgeFitter::Round {
  const LabelledFrame& frame;
  const EdgeFit& fit;
  Mat3 covariance;
  Vec2 eye;  // In the field frame.
};

EdgeFitter::EdgeFitter(Scenery& scenery, double error_px)
    : scenery_(&scenery), error_px_(error_px) {
  probes_.reserve(4 * kShares.size() * scenery.faces().size() + 4 * kFloorEdgeProbes);
}

std::optional<EdgeFitter::Residual> EdgeFitter::residual(const Probe& at, const Ray& ray,
                                                         const EdgeFit& fit) const {
  const Vec2 heading = towards(fit.pose.heading);
  const Vec2 arm = turned(seen_from_above(ray.origin), heading);
  const double flatness = norm(seen_from_above(ray.direction));
  const Vec2 bearing = seen_from_above(ray.direction) / flatness;
  const Vec2 way = turned(bearing, heading);
  const Vec2 to_edge = at.place - fit.pose.position - arm;
  const auto by_pose = [&](Vec2 by_eye, double by_way) {
    return Vec3{by_eye.x, by_eye.y, by_way + dot(by_eye, left_of(arm))};
  };
  const double scale = at.px_per_radian.x;
  if (at.upright) {
    return Residual{scale * std::atan2(cross(to_edge, way), dot(to_edge, way)),
                    scale * by_pose(left_of(to_edge) / dot(to_edge, to_edge), 1)};
  }

  const Vec2 normal = scenery_->faces()[at.face].normal();
  const double facing = dot(normal, way);
  const double range = dot(normal, to_edge) / facing;
  if (!(range > 0) || std::abs(facing) < 0.1) return std::nullopt;
  const double rise = at.height - ray.origin.z;
  const double by_range = rise / (range * range + rise * rise);
  const double by_way = -by_range * range * dot(normal, left_of(way)) / facing;
  const Vec3 by_lean{bearing.x, bearing.y, 1};
  const double angle =
      std::atan2(ray.direction.z, flatness) + dot(by_lean, fit.lean) - std::atan2(rise, range);
  // An edge that slants in the image is nearer than it is above.
  const double across = scale / std::hypot(1, by_way * scale / at.px_per_radian.y);
  return Residual{across * angle, across * by_pose((-by_range / facing) * normal, by_way),
                  across * by_lean};
}

// `outward` is a radian's worth of movement away from the face, in the field frame.
void EdgeFitter::probe(Probe at, Vec3 outward, const Round& round) {
  constexpr double kSmall = 0.002;
  const Scenery& scenery = *scenery_;
  const auto pixel_past = [&](Vec3 by) {
    return scenery.pixel_of(at.place + kSmall * seen_from_above(by), at.height + kSmall * by.z);
  };
  const std::optional<Vec2> pixel = pixel_past({});
  if (!pixel) return;
  const Vec2 sideways = left_of(at.place - round.eye);
  const std::optional<Vec2> out = pixel_past(outward);
  const std::optional<Vec2> beside = at.upright ? out : pixel_past({sideways.x, sideways.y, 0});
  if (!out || !beside) return;
  at.px_per_radian = Vec2{norm(*out - *pixel), norm(*beside - *pixel)} / kSmall;

  // Each side must be broad enough to have a colour of its own.
  const double step = trace_step(round.frame.image.size) / at.px_per_radian.x;
  const auto surface = [&](double steps) {
    const Vec3 by = steps * step * outward;
    return scenery.cast(scenery.ray_to(at.place + seen_from_above(by), at.height + by.z));
  };
  const Face& face = scenery.faces()[at.face];
  const int inner = surface(-0.7);
  const int outer = surface(0.7);
  const bool is_its_edge = face.is_wall && at.height == 0
                               ? outer == Scenery::kFloor && inner != outer &&
                                     (inner == at.face || inner == Scenery::kBeyond)
                               : inner == at.face;
  if (!is_its_edge || surface(-4) != inner || surface(4) != outer) return;
  const auto known_color = [&](int of) {
    const Label color = scenery.color_of(of);
    return round.frame.known[color] ? color : kUnknown;
  };
  ExpectedEdge edge{*pixel, (*out - *pixel) / norm(*out - *pixel), 0, known_color(inner),
                    known_color(outer)};
  if (edge.inner == edge.outer || !can_trace(round.frame, edge)) return;
  const std::optional<Residual> ideal =
      residual(at, scenery.ray_to(at.place, at.height), round.fit);
  if (!ideal) return;

  edge.reach =
      3 * std::sqrt(dot(ideal->by_pose, round.covariance * ideal->by_pose)) + 4 * error_px_;
  if (const auto found = trace_edge(round.frame, edge)) at.found = scenery.camera().ray(*found);
  // A hall is often of its walls' colour, and then their top tells nothing.
  if (face.is_wall && at.height > 0 && runs_on(round.frame, edge)) return;
  probes_.push_back(at);
}

void EdgeFitter::probe_landmark(int index, const Round& round) {
  const Face& face = scenery_->faces()[index];
  const double eye_height = scenery_->camera().mounting.position.z;
  for (const double share : kShares) {
    for (const Vec2 end : {face.from, face.to}) {
      const Vec2 sideways = left_of(end - round.eye);
      const double side = dot(sideways, end - face.middle()) > 0 ? 1 : -1;
      probe({index, end, std::lerp(face.bottom, face.top, share), true},
            side * Vec3{sideways.x, sideways.y, 0}, round);
    }
    const Vec2 place = face.from + share * (face.to - face.from);
    const double range = norm(place - round.eye);
    for (const auto& [height, side] : {std::pair(face.bottom, -1), std::pair(face.top, 1)}) {
      const double rise = height - eye_height;
      probe({index, place, height}, {0, 0, side * (range + rise * rise / range)}, round);
    }
  }
}

void EdgeFitter::probe_floor_edge(const Round& round) {
  const std::span<const Face> faces = scenery_->faces();
  const double eye_height = scenery_->camera().mounting.position.z;
  const int count = scenery_->half_view() < 1 ? kFloorEdgeProbes / 2 : kFloorEdgeProbes;
  for (int i = -count; i < count; ++i) {
    const Vec2 way = towards(round.fit.pose.heading + scenery_->gaze() +
                             scenery_->half_view() * (i + 0.5) / count);
    for (int index = 0; index < std::ssize(faces); ++index) {
      const Face& wall = faces[index];
      if (!wall.is_wall) continue;
      const double facing = cross(way, wall.to - wall.from);
      const double range = cross(wall.from - round.eye, wall.to - wall.from) / facing;
      const double share = cross(wall.from - round.eye, way) / facing;
      if (facing <= 0 || range <= 0 || share < 0 || share >= 1) continue;
      const Vec2 place = round.eye + range * way;
      probe({index, place, 0}, {0, 0, -range - eye_height * eye_height / range}, round);
      const double rise = wall.top - eye_height;
      if (wall.top > 0) probe({index, place, wall.top}, {0, 0, range + rise * rise / range}, round);
    }
  }
}

// Gauss-Newton on the pose and the lean, which is then eliminated.
void EdgeFitter::adjust(EdgeFit& fit, const PoseBelief& prior, Lean usual,
                        double first_scale) const {
  // Probes of one edge share most of their error.
  const double worth = 0.4 / (error_px_ * error_px_);
  const Mat3 lean_prior = (1 / (kLeanError * kLeanError)) * Mat3{};
  for (double scale = first_scale, settled = 0; settled < 2;
       scale = std::max(error_px_, scale / 2)) {
    const Vec2 moved = fit.pose.position - prior.pose.position;
    Mat3 of_pose = prior.information;
    Mat3 of_lean = lean_prior;
    Mat3 shared = diagonal({});
    Vec3 pose_gradient =
        of_pose * Vec3{moved.x, moved.y, wrapped(fit.pose.heading - prior.pose.heading)};
    Vec3 lean_gradient = lean_prior * (fit.lean - usual);
    for (const Probe& at : probes_) {
      const std::optional<Residual> off = at.found ? residual(at, *at.found, fit) : std::nullopt;
      if (!off) continue;
      const double trust = RobustLoss{2 * scale}.weight(off->px);
      const double weight = worth * trust * trust * std::pow(error_px_ / scale, 2);
      of_pose = of_pose + outer(weight * off->by_pose, off->by_pose);
      of_lean = of_lean + outer(weight * off->by_lean, off->by_lean);
      shared = shared + outer(weight * off->by_pose, off->by_lean);
      pose_gradient = pose_gradient + weight * off->px * off->by_pose;
      lean_gradient = lean_gradient + weight * off->px * off->by_lean;
    }
    const Mat3 lean_covariance = inverse(of_lean);
    const Mat3 through_lean = shared * lean_covariance;
    fit.information = of_pose + -1 * (through_lean * transposed(shared));
    const Vec3 change = inverse(fit.information) * (pose_gradient - through_lean * lean_gradient);
    fit.lean = fit.lean - lean_covariance * (lean_gradient - transposed(shared) * change);
    fit.pose = {fit.pose.position - seen_from_above(change), wrapped(fit.pose.heading - change.z)};
    settled += scale <= error_px_ ? 1 : 0;
  }
}

void EdgeFitter::judge(EdgeFit& fit, ColorSet known) const {
  const auto fits = [&](const Probe& at) {
    const std::optional<Residual> off = at.found ? residual(at, *at.found, fit) : std::nullopt;
    return off && std::abs(off->px) < kFitting * error_px_;
  };
  fit.probes = static_cast<int>(probes_.size());
  int all_fitting = 0;
  for (auto first = probes_.begin(); first != probes_.end();) {
    const Face& face = scenery_->faces()[first->face];
    int count = 0;
    int fitting = 0;
    int upright = 0;
    for (const int index = first->face; first != probes_.end() && first->face == index; ++first) {
      ++count;
      if (!fits(*first)) continue;
      ++fitting;
      upright += first->upright ? 1 : 0;
    }
    all_fitting += fitting;
    if (face.is_wall || !known[face.color]) continue;
    if (upright >= 2 && fitting >= 4 && fitting >= 0.7 * count)
      fit.witnesses.set(face.object % fit.witnesses.size());
    if (count >= 5 && fitting <= 0.3 * count) ++fit.missing;
  }
  fit.support = probes_.empty() ? 0 : 1.0 * all_fitting / fit.probes;
}

EdgeFit EdgeFitter::fit(const LabelledFrame& frame, const PoseBelief& prior, Lean lean) {
  constexpr int kMostRounds = 4;
  EdgeFit fit{{prior}, lean};
  // Each round finds edges that the last was too far off for, until one hardly moves the pose.
  for (int count = 0; count < kMostRounds; ++count) {
    scenery_->look_from(fit.pose, fit.lean);
    const Round round{frame, fit, inverse(fit.information),
                      fit.pose.to_field(seen_from_above(scenery_->camera().mounting.position))};
    probes_.clear();
    for (int index = 0; index < std::ssize(scenery_->faces()); ++index) {
      if (!scenery_->faces()[index].is_wall) probe_landmark(index, round);
    }
    probe_floor_edge(round);

    double squares = 0;
    double found = 0;
    for (const Probe& at : probes_) {
      if (const auto off = at.found ? residual(at, *at.found, fit) : std::nullopt) {
        squares += off->px * off->px;
        ++found;
      }
    }
    const double spread = std::sqrt(squares / std::max(found, 1.0));
    adjust(fit, prior, lean, std::max(error_px_, spread));
    if (spread < 1.5 * error_px_ && (count > 0 || found >= 0.85 * std::ssize(probes_))) break;
  }
  scenery_->look_from(fit.pose, fit.lean);
  judge(fit, frame.known);
  return fit;
}

}  // namespace ocellus
