#include "tangent_graph.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ocellus {
namespace {

constexpr int kStart = 0;
constexpr int kGoal = 1;
constexpr double kMargin = embedded::kPlanMargin;
/// A polygon that turns by this at each corner is 0.76% longer than the arc inside it.
constexpr double kWidestTurn = 0.3;
constexpr double kNoTurn = 1e-7;

constexpr auto kLater = [](const auto& a, const auto& b) { return a.bound > b.bound; };

}  // namespace

TangentGraph::TangentGraph() {
  // Enough for any match, so that a hard scene in the middle of one allocates nothing.
  constexpr std::size_t kCircles = 128;
  circles_.reserve(kCircles);
  settled_.reserve(kCircles * kCircles);
  queue_.reserve(64 * kCircles);
  steps_.reserve(8 * kCircles);
  chain_.reserve(kCircles);
  waypoints_.reserve(16 * kCircles);
}

bool TangentGraph::search(const Scene& scene) {
  scene_ = scene;
  scene_.horizon = 0;
  waypoints_.clear();
  if (is_clear(scene.start, scene.goal)) return true;

  lay_circles();
  settled_.assign(circles_.size() * circles_.size(), false);
  steps_.assign(1, {.before = -1, .circle = kStart, .right = {1, 0}, .cost = 0});
  queue_.clear();
  expand(0);
  while (!queue_.empty()) {
    std::ranges::pop_heap(queue_, kLater);
    const Entry entry = queue_.back();
    queue_.pop_back();
    auto settled = settled_[steps_[entry.before].circle * circles_.size() + entry.circle];
    Step step{};
    if (settled || !join(entry, step)) continue;
    const Point landing = touch(step.circle, step.right);
    if (!entry.is_measured) {
      if (is_clear(touch(steps_[step.before].circle, step.right), landing)) {
        push({step.cost + norm(scene.goal - landing), entry.before, entry.circle, true});
      } else {
        settled = true;
      }
      continue;
    }
    // Only the arc can fail now, and another way onto this tangent may have a free one.
    if (!add_arc(step)) continue;
    settled = true;
    steps_.push_back(step);
    if (step.circle == kGoal) {
      trace_back();
      return true;
    }
    expand(static_cast<int>(steps_.size()) - 1);
  }
  return false;
}

void TangentGraph::lay_circles() {
  circles_.assign({{scene_.start, 0, 1}, {scene_.goal, 0, 1}});
  for (int i = 0; i < scene_.disc_count; ++i) {
    add_circle(scene_.discs[i].at, scene_.reach(i) + kMargin);
  }
  for (int i = 0; i < scene_.keep_out_count; ++i) {
    for (int corner = 0; corner < 4; ++corner) {
      const Point point = scene_.barred(i).grown(kMargin).corner(corner);
      if (scene_.is_free(point, 0)) circles_.push_back({point, 0, 1});
    }
  }
}

void TangentGraph::add_circle(Point centre, double radius) {
  // An end that touches the disc must not fall inside the margin, where no tangent starts.
  const double room = std::min(norm(scene_.start - centre), norm(scene_.goal - centre));
  for (const double side : {1, -1}) {
    circles_.push_back({centre, std::min(radius, room * (1 - 1e-12)), side});
  }
}

/// Queues every tangent from where a step has landed, under a bound that is quick to find.
void TangentGraph::expand(int step) {
  const Step& last = steps_[step];
  const Point here = touch(last.circle, last.right);
  const std::size_t row = last.circle * circles_.size();
  for (int i = kGoal; i < std::ssize(circles_); ++i) {
    if (i == last.circle || settled_[row + i]) continue;
    const Circle& next = circles_[i];
    const double via = norm(next.centre - here) + norm(scene_.goal - next.centre) - 2 * next.radius;
    push({last.cost + via, step, i, false});
  }
}

void TangentGraph::push(const Entry& entry) {
  queue_.push_back(entry);
  std::ranges::push_heap(queue_, kLater);
}

/// Works out an entry's tangent and cost. There is none if one circle is inside the other.
bool TangentGraph::join(const Entry& entry, Step& step) const {
  const Step& last = steps_[entry.before];
  const Circle& from = circles_[last.circle];
  const Circle& to = circles_[entry.circle];
  const Point apart = to.centre - from.centre;
  const double offset = to.side * to.radius - from.side * from.radius;
  const double squared = dot(apart, apart);
  if (squared <= offset * offset) return false;
  const double length = std::sqrt(squared - offset * offset);
  step = {entry.before, entry.circle, (-1 / squared) * (offset * apart + length * left_of(apart)),
          last.cost + length};
  step.cost += from.radius * turn_before(step);
  return true;
}

double TangentGraph::turn_before(const Step& step) const {
  const Step& last = steps_[step.before];
  const Circle& circle = circles_[last.circle];
  if (circle.radius == 0) return 0;
  const double turn =
      circle.side * std::atan2(cross(last.right, step.right), dot(last.right, step.right));
  return turn < -kNoTurn ? turn + 2 * std::numbers::pi : std::max(turn, 0.0);
}

/// Adds the way-points of the arc before a step's tangent, and says whether it is free.
bool TangentGraph::add_arc(const Step& step) {
  const Step& last = steps_[step.before];
  const Circle& circle = circles_[last.circle];
  if (circle.radius == 0) {
    if (last.circle != kStart) waypoints_.push_back(circle.centre);
    return true;
  }
  const double turn = turn_before(step);
  const int corners = std::max(1, static_cast<int>(std::ceil(turn / kWidestTurn)));
  const double cosine = std::cos(turn / corners);
  const double sine = circle.side * std::sin(turn / corners);
  Point from = circle.side * last.right;
  for (int i = 0; i < corners; ++i) {
    const Point to = cosine * from + sine * left_of(from);
    if (!add_corner(circle, from, to)) return false;
    from = to;
  }
  return true;
}

/// A corner stands out from its arc. Where that is too far, it is halved until it fits.
bool TangentGraph::add_corner(const Circle& circle, Point from, Point to) {
  const Point corner = tangents_meet(circle.centre, circle.radius, from, to);
  if (is_clear(circle.centre + circle.radius * from, corner) &&
      is_clear(corner, circle.centre + circle.radius * to)) {
    waypoints_.push_back(corner);
    return true;
  }
  const Point middle = (1 / norm(from + to)) * (from + to);
  return norm(corner - circle.centre) - circle.radius > kMargin / 10 &&
         scene_.is_free(circle.centre + circle.radius * middle, 0) &&
         add_corner(circle, from, middle) && add_corner(circle, middle, to);
}

bool TangentGraph::is_clear(Point from, Point to) const {
  return scene_.bounds.grown(1e-9).holds(to) && scene_.first_hit(from, to, 0, 0).obstacle < 0;
}

TangentGraph::Point TangentGraph::touch(int circle, Point right) const {
  return circles_[circle].centre + (circles_[circle].side * circles_[circle].radius) * right;
}

void TangentGraph::trace_back() {
  chain_.clear();
  for (int i = static_cast<int>(steps_.size()) - 1; i > 0; i = steps_[i].before) {
    chain_.push_back(i);
  }
  waypoints_.clear();
  std::ranges::reverse(chain_);
  for (const int step : chain_) (void)add_arc(steps_[step]);
}

}  // namespace ocellus
