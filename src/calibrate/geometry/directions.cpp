#include <algorithm>
#include <cmath>

#include "steps.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kPointsInAll = 1500;
constexpr double kWorst = 0.6;  // What a point that misses the floor counts as.

struct Squaring {
  Camera camera;
  std::vector<double> headings;  // Known only to within quarter turns.
  double cost = 0;
};

// The sine of the angle in the image between a mark and the nearer of the field's two directions.
// On the floor, a wrong camera could squeeze all directions together.
double askew(const std::optional<FloorMark>& mark, Vec2 heading) {
  if (!mark) return kWorst;
  const Vec2 along = turned(mark->along, heading);
  const Vec2 across = turned(mark->across, heading);
  const double from_x = along.y / norm(Vec2{along.y, across.y});
  const double from_y = along.x / norm(Vec2{along.x, across.x});
  return std::abs(from_x) < std::abs(from_y) ? from_x : from_y;
}

class Squarer {
 public:
  explicit Squarer(std::span<const LineView> views) {
    for (const LineView& view : views) views_.push_back(thinned(view, kPointsInAll / views.size()));
  }

  // Gives each view its best heading.
  void turn_views(Squaring& squaring, const RobustLoss& loss) const {
    constexpr int kTrials = 24;
    squaring.headings.assign(views_.size(), 0);
    squaring.cost = 0;
    for (std::size_t view = 0; view < views_.size(); ++view) {
      std::array<double, kTrials> costs{};
      std::array<Vec2, kTrials> headings;
      for (int i = 0; i < kTrials; ++i) headings[i] = towards(std::numbers::pi / 2 * i / kTrials);
      for (const LinePoint& point : views_[view]) {
        const auto mark = floor_mark(squaring.camera, point.pixel, point.along);
        for (int i = 0; i < kTrials; ++i) costs[i] += 1 - loss.weight(askew(mark, headings[i]));
      }
      const auto best = std::ranges::min_element(costs);
      squaring.headings[view] = angle_of(headings[best - costs.begin()]);
      squaring.cost += *best;
    }
  }

  void adjust(Squaring& squaring, const CameraUnknowns& unknowns, const RobustLoss& loss) const {
    const auto cost = [&](const Squaring& state, NormalEquations* equations) {
      return weigh(state, unknowns, loss, equations) +
             unknowns.weigh_beliefs(state.camera, equations);
    };
    const auto moved = [&](Squaring state, const Step& step) {
      state.camera = unknowns.moved(std::move(state.camera), step.shared);
      for (std::size_t view = 0; view < views_.size(); ++view) {
        state.headings[view] += step.views[view][0];
      }
      return state;
    };
    minimise(squaring, {unknowns.count(), static_cast<int>(views_.size()), 1}, cost, moved,
             {.most_steps = 6, .tolerance = 2e-3});
  }

 private:
  double weigh(const Squaring& state, const CameraUnknowns& unknowns, const RobustLoss& loss,
               NormalEquations* equations) const {
    constexpr double kNudge = CameraUnknowns::kNudge;
    const double worth = 1 / (loss.scale * loss.scale);
    const auto nudges =
        equations != nullptr ? unknowns.nudged(state.camera) : std::vector<Camera>{};
    std::vector<double> slopes(unknowns.count());
    double cost = 0;
    for (int view = 0; view < std::ssize(views_); ++view) {
      const Vec2 heading = towards(state.headings[view]);
      for (const auto& point : views_[view]) {
        const auto mark = floor_mark(state.camera, point.pixel, point.along);
        const double residual = askew(mark, heading);
        cost += worth * loss.cost(residual);
        if (equations == nullptr || !mark) continue;
        const auto slope_to = [&](double nudged) {
          // A jump means that the point changed its direction, or left the floor.
          return std::abs(nudged - residual) < 0.01 ? (nudged - residual) / kNudge : 0;
        };
        std::ranges::transform(nudges, slopes.begin(), [&](const Camera& camera) {
          return slope_to(askew(floor_mark(camera, point.pixel, point.along), heading));
        });
        equations->add(residual, worth * loss.weight(residual), slopes, view,
                       std::array{slope_to(askew(mark, heading + kNudge * left_of(heading)))});
      }
    }
    return cost;
  }

  std::vector<LineView> views_;
};

}  // namespace

std::vector<Camera> square_up(const LineEvidence& evidence, std::vector<Camera> cameras,
                              const Freedom& freedom) {
  constexpr std::size_t kAdjusted = 4;
  constexpr RobustLoss kCoarse{0.12};
  constexpr RobustLoss kFine{0.06};
  const Squarer squarer(evidence.views);
  std::vector<Squaring> squarings(cameras.size());
  const auto for_each_then_sort = [&](FunctionRef<void(Squaring&)> work) {
    evidence.executor.for_each(static_cast<int>(squarings.size()),
                               [&](int i) { work(squarings[i]); });
    std::ranges::stable_sort(squarings, {}, &Squaring::cost);
  };
  for (std::size_t i = 0; i < cameras.size(); ++i) squarings[i].camera = std::move(cameras[i]);
  for_each_then_sort([&](Squaring& squaring) { squarer.turn_views(squaring, kCoarse); });
  squarings.resize(std::min(kAdjusted, squarings.size()));
  for_each_then_sort([&](Squaring& squaring) {
    const CameraUnknowns unknowns(squaring.camera, freedom);
    for (const RobustLoss& loss : {kCoarse, kFine}) {
      squarer.adjust(squaring, unknowns, loss);
      squarer.turn_views(squaring, kFine);
    }
  });
  cameras.clear();
  for (Squaring& squaring : squarings) cameras.push_back(std::move(squaring.camera));
  return cameras;
}

}  // namespace ocellus
