#include "first_guess.hpp"

#include <algorithm>

namespace ocellus::board {
namespace {

constexpr MinimiseOptions kRoughly{.most_steps = 25, .tolerance = 1e-3};

/// The pose from a homography between the board and the corners' rays, which may point backwards.
std::optional<BoardPose> linear_pose(const Optics& optics, const Grid& grid) {
  std::vector<std::pair<Vec2, Vec3>> rays;
  const Vec2 middle = middle_of(grid);
  Vec3 ahead;
  for (const BoardCorner& corner : grid) {
    const auto ray = ray_of(optics, corner.pixel);
    if (!ray) continue;
    rays.emplace_back(corner.place() - middle, ray->direction);
    ahead = ahead + ray->direction;
  }
  if (rays.size() < 4) return std::nullopt;
  ahead = unit(ahead);
  const Vec3 right = unit(cross(std::abs(ahead.y) < 0.7 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}, ahead));
  const Mat3 frame{right, cross(ahead, right), ahead};

  // In that frame the board's middle is at a depth of 1, which fixes the scale.
  NormalEquations equations({.shared = 2, .views = 2, .per_view = 3});
  for (const auto& [p, direction] : rays) {
    const Vec3 d = transposed(frame) * direction;
    const std::array terms{d.z * p.x, d.z * p.y, d.z};
    equations.add(-d.x, 1, std::array{-d.x * p.x, -d.x * p.y}, 0, terms);
    equations.add(-d.y, 1, std::array{-d.y * p.x, -d.y * p.y}, 1, terms);
  }
  const auto h = equations.solve(0);
  if (!h) return std::nullopt;
  const Vec3 u = frame * Vec3{h->views[0][0], h->views[1][0], h->shared[0]};
  const Vec3 v = frame * Vec3{h->views[0][1], h->views[1][1], h->shared[1]};
  const Vec3 sum = unit(unit(u) + unit(v));
  const Vec3 difference = unit(unit(u) - unit(v));
  BoardPose pose{{unit(sum + difference), unit(sum - difference), cross(difference, sum)}};
  pose.origin =
      1 / std::sqrt(norm(u) * norm(v)) * (frame * Vec3{h->views[0][2], h->views[1][2], 1}) -
      pose(middle);
  return std::isfinite(norm(pose.origin)) ? std::optional(pose) : std::nullopt;
}

/// From afar, a board that leans towards the camera looks just like one that leans away.
BoardPose leaning_back(const BoardPose& pose, Vec2 middle) {
  const Vec3 sight = unit(pose(middle));
  const Mat3 reflection = Mat3{} + -2 * outer(sight, sight);
  BoardPose other{reflection * pose.axes * diagonal({1, 1, -1})};
  other.origin = pose(middle) - other(middle);
  return other;
}

/// About `count` of the items, evenly spread.
template <class T>
std::vector<T> some_of(const std::vector<T>& items, std::size_t count) {
  std::vector<T> some(std::min(count, items.size()));
  for (std::size_t i = 0; i < some.size(); ++i) some[i] = items[i * items.size() / some.size()];
  return some;
}

/// The best focal length for a parabolic mirror with this centre, which gives every pixel a ray.
Bundle best_focal(Size size, Vec2 centre, const std::vector<Shot>& shots) {
  std::optional<Bundle> best;
  double least = HUGE_VAL;
  for (int step = 0; step < 12; ++step) {
    const double focal = 0.04 * std::pow(1.5, step) * std::max(size.width, size.height);
    Bundle bundle{Lens(general_model(1), focal, centre), shots};
    const Optics optics = bundle.lens.optics();
    for (Shot& shot : bundle.shots) {
      shot.pose = linear_pose(optics, shot.corners).value_or(shot.pose);
    }
    const double error = median_of(errors_of(optics, bundle.shots));
    if (best && error >= least) continue;
    least = error;
    best = std::move(bundle);
  }
  return *best;
}

}  // namespace

void seat(const Lens& lens, Shot& shot, RobustLoss loss) {
  Bundle trial{lens, {shot}};
  double least = HUGE_VAL;
  const auto try_from = [&](const BoardPose& pose) {
    trial.shots[0].pose = pose;
    const double cost = adjust(trial, Free::kPoses, loss, kRoughly);
    if (!(cost < least)) return;
    least = cost;
    shot.pose = trial.shots[0].pose;
  };
  if (shot.pose.origin != Vec3{}) try_from(shot.pose);
  if (const auto pose = linear_pose(lens.optics(), shot.corners)) try_from(*pose);
  try_from(leaning_back(shot.pose, middle_of(shot.corners)));
}

void seat_all(Bundle& bundle, RobustLoss loss, Executor& executor) {
  executor.for_each(static_cast<int>(bundle.shots.size()),
                    [&](int i) { seat(bundle.lens, bundle.shots[i], loss); });
}

Bundle first_fit(Size size, std::vector<Shot> shots, Executor& executor) {
  std::vector<Shot> few = some_of(shots, 10);
  for (Shot& shot : few) shot.corners = some_of(shot.corners, 29);

  // A cropped frame may have its centre anywhere.
  constexpr std::array<Vec2, 5> kCentres{
      {{0.5, 0.5}, {0.25, 0.25}, {0.75, 0.25}, {0.25, 0.75}, {0.75, 0.75}}};
  const RobustLoss lenient{0.002 * (size.width + size.height)};
  std::vector<std::optional<Lens>> lenses(kCentres.size());
  std::array<double, kCentres.size()> costs{};
  executor.for_each(kCentres.size(), [&](int i) {
    Bundle bundle =
        best_focal(size, {kCentres[i].x * size.width, kCentres[i].y * size.height}, few);
    adjust(bundle, Free::kBoth, loss_for(bundle), kRoughly);
    seat_all(bundle, lenient, serial_executor());
    costs[i] = adjust(bundle, Free::kBoth, lenient, kRoughly);
    lenses[i] = bundle.lens;
  });

  Bundle bundle{*lenses[std::ranges::min_element(costs) - costs.begin()], std::move(shots)};
  for (const int terms : {2, 4}) {
    seat_all(bundle, lenient, executor);
    bundle.lens = bundle.lens.as(general_model(terms));
    adjust(bundle, Free::kBoth, loss_for(bundle), kRoughly);
  }
  return bundle;
}

}  // namespace ocellus::board
