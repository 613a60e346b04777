#include <algorithm>

#include "ocellus/core/numbers.hpp"
#include "ocellus/core/statistics.hpp"
#include "ocellus/formats/drive_files.hpp"

#include "report/html.hpp"
#include "svg.hpp"

namespace ocellus {
namespace {

constexpr std::string_view kBluePen = "stroke='#2f7fd1' stroke-width='2.5'";
constexpr std::string_view kAmberPen = "stroke='#e08a00' stroke-width='2'";
constexpr std::string_view kGreyPen = "stroke='#8b94a3' stroke-width='2' stroke-dasharray='6 5'";

/// Two even axes, on which things are drawn in their own units.
class Chart {
 public:
  /// Its height takes in 0 and all of `values`.
  Chart(Vec2 across, double step, std::span<const double> values, std::string_view x_name,
        std::string_view y_name)
      : low_{across.x, 0}, high_{across.y, 1e-3} {
    for (const double value : values) {
      low_.y = std::min(low_.y, value);
      high_.y = std::max(high_.y, value);
    }
    const double rise = svg::round_up((high_.y - low_.y) / 7);
    const auto first = static_cast<int>(std::floor(low_.y / rise));
    const auto last = static_cast<int>(std::ceil(high_.y / rise));
    low_.y = first * rise;
    high_.y = last * rise;
    constexpr std::string_view kRule = "class='grid'";
    for (int i = first; i <= last; ++i) {
      const Vec2 left = at({low_.x, i * rise});
      svg_ +=
          svg::line(left, at({high_.x, i * rise}), i == 0 ? "style='stroke: var(--soft)'" : kRule) +
          svg::label(left + Vec2{-8, 5}, fmt::format("{:g}", i * rise), "text-anchor='end'");
    }
    for (int i = static_cast<int>(std::ceil(low_.x / step)); i * step <= high_.x; ++i) {
      const Vec2 foot = at({i * step, low_.y});
      svg_ += svg::line(foot, at({i * step, high_.y}), kRule) +
              svg::label(foot + Vec2{0, 20}, fmt::format("{:g}", i * step), "text-anchor='middle'");
    }
    svg_ += svg::label({300, 372}, x_name, "text-anchor='middle'") + svg::label({12, 24}, y_name);
  }

  void curve(std::vector<Vec2> points, std::string_view pen) {
    for (Vec2& point : points) point = at(point);
    svg_ += svg::polyline(points, pen);
  }
  void dot(Vec2 point) {
    if (point.y < low_.y || point.y > high_.y) return;
    svg_ += svg::circle(at(point), 2, "fill='#e08a00' opacity='.45'");
  }
  void shade(double from, double to) {
    const Vec2 a = at({std::max(from, low_.x), high_.y});
    const Vec2 b = at({std::min(to, high_.x), low_.y});
    if (b.x <= a.x) return;
    svg_ += fmt::format(
        "<path d='M{:.1f} {:.1f}H{:.1f}V{:.1f}H{:.1f}z' fill='#8b94a3' opacity='.25'/>\n", a.x, a.y,
        b.x, b.y, a.x);
  }
  void mark(double x, std::string_view pen) { curve({{x, low_.y}, {x, high_.y}}, pen); }
  void key(std::string_view name, std::string_view pen) {
    svg_ += svg::line({key_, 43}, {key_ + 22, 43}, pen) + svg::label({key_ + 28, 48}, name);
    key_ += 48 + 8 * static_cast<double>(name.size());
  }

  [[nodiscard]] std::string section(std::string_view title, std::string_view caption) const {
    return fmt::format(
        "<section><h2>{0}</h2>\n<figure><svg viewBox='0 0 560 384' role='img' "
        "aria-label='{0}'>\n{1}</svg><figcaption><small>{2}</small></figcaption></figure></"
        "section>\n",
        title, svg_, caption);
  }

 private:
  [[nodiscard]] Vec2 at(Vec2 point) const {
    return {std::lerp(60, 536, (point.x - low_.x) / (high_.x - low_.x)),
            std::lerp(328, 64, (point.y - low_.y) / (high_.y - low_.y))};
  }

  Vec2 low_;
  Vec2 high_;
  double key_ = 60;
  std::string svg_;
};

std::vector<double> heights_of(std::span<const Vec2> points) {
  std::vector<double> heights(points.size());
  std::ranges::transform(points, heights.begin(), &Vec2::y);
  return heights;
}

/// Draws `value(input, seen)` against the direction travelled, for the map and for what was seen.
template <class Value>
Chart by_direction(const DriveLesson& lesson, std::string_view y_name, const Value& value) {
  constexpr std::size_t kMostDots = 600;
  const SlipMap& map = lesson.model.slip;
  std::vector<std::vector<Vec2>> runs(1);
  std::vector<double> heights;
  for (int i = -embedded::kSlipNodes / 2; i <= embedded::kSlipNodes / 2; ++i) {
    const double direction = SlipMap::direction_of(i);
    const Twist wanted = twist_of(towards(direction), 0);
    if (!map.knows(direction)) {
      if (!runs.back().empty()) runs.emplace_back();
      continue;
    }
    heights.push_back(value(map.corrected(wanted), wanted));
    runs.back().push_back({direction / kDegree, heights.back()});
  }
  const std::vector<SteadyMotion>& steady = lesson.score.steady;
  std::vector<Vec2> dots;
  for (std::size_t i = 0; i < steady.size(); i += 1 + steady.size() / kMostDots) {
    const auto [input, seen] = steady[i];
    dots.push_back({angle_of(velocity_of(seen)) / kDegree, value(input, seen)});
  }
  for (const double share : {0.02, 0.98}) heights.push_back(quantile(heights_of(dots), share));

  Chart chart({-180, 180}, 45, heights, "direction travelled, in degrees left of forward", y_name);
  for (const auto [from, to] : unknown_directions(map)) {
    for (const double turn : {0, 360}) chart.shade(from / kDegree - turn, to / kDegree - turn);
  }
  for (const Vec2 dot : dots) chart.dot(dot);
  for (const std::vector<Vec2>& run : runs) chart.curve(run, kBluePen);
  chart.key("the slip map", kBluePen);
  return chart;
}

std::string slip_sections(const DriveLesson& lesson) {
  const auto drift = [](const Twist& input, const Twist& seen) {
    return wrapped(angle_of(velocity_of(seen)) - angle_of(velocity_of(input))) / kDegree;
  };
  const auto speed = [](const Twist& input, const Twist& seen) {
    return 100 * norm(velocity_of(seen)) / norm(velocity_of(input));
  };
  const auto veer = [&](const Twist& input, const Twist& seen) {
    return (seen.spin - input.spin / lesson.model.slip.spin_gain) / norm(velocity_of(seen)) /
           kDegree;
  };
  constexpr std::string_view kCaption =
      "Each dot is a moment of steady motion. Shaded directions are unknown, and not corrected.";
  return by_direction(lesson, "degrees to the left", drift).section("Drift", kCaption) +
         by_direction(lesson, "% of the input", speed).section("Speed", kCaption) +
         by_direction(lesson, "degrees a metre", veer).section("Unwanted turning", kCaption);
}

std::string latency_section(const DriveLesson& lesson) {
  std::vector<Vec2> points;
  points.reserve(lesson.correlations.size());
  for (const auto [lag, correlation] : lesson.correlations)
    points.push_back({1000 * lag, correlation});
  if (points.empty()) return "";
  const DriveModel& model = lesson.model;
  const double latency = 1000 * model.response.delay;
  Chart chart({points.front().x, points.back().x}, 100, heights_of(points),
              "lag from the input to the velocity seen, in ms", "correlation");
  chart.shade(latency - 2000 * model.delay_sigma, latency + 2000 * model.delay_sigma);
  chart.mark(latency, kAmberPen);
  chart.mark(1000 * lesson.total_delay, kGreyPen);
  chart.curve(points, kBluePen);
  chart.key("latency", kAmberPen);
  chart.key("total delay", kGreyPen);
  return chart.section("Latency",
                       "The peak comes after the latency, since motors and grip take time too. The "
                       "shade is two standard errors either way.");
}

std::string horizon_section(std::span<const HorizonError> errors) {
  if (errors.empty()) return "";
  const auto points = [&](double HorizonError::* error) {
    std::vector<Vec2> line(1);
    for (const HorizonError& one : errors) line.push_back(1000 * Vec2{one.ahead, one.*error});
    return line;
  };
  const HorizonError& last = errors.back();
  Chart chart({0, 1000 * last.ahead}, 50,
              std::array{1000 * std::max({last.constant_velocity, last.physics, last.network})},
              "time ahead, in ms", "mean error, in mm");
  for (const auto& [name, error, pen] :
       {std::tuple{"constant velocity", &HorizonError::constant_velocity, kGreyPen},
        {"physics", &HorizonError::physics, kAmberPen},
        {"network", &HorizonError::network, kBluePen}}) {
    chart.curve(points(error), pen);
    chart.key(name, pen);
  }
  return chart.section("Prediction", "On the parts of the logs that were left out of training.");
}

std::string size_section(std::span<const SizeError> sizes) {
  if (sizes.empty()) return "";
  std::vector<std::vector<std::string>> rows{{"hidden units", "mean error 200 ms ahead"}};
  for (const auto& [hidden, error] : sizes) {
    rows.push_back({name_of(hidden), fmt::format("{:.1f} mm", 1000 * error)});
  }
  return "<section><h2>One network, by size</h2>\n" + html_table(rows) + "</section>\n";
}

}  // namespace

std::string lesson_html(const DriveLesson& lesson, std::string_view profile_name) {
  const bool driven = lesson.model.input != DriveInput::kNone;
  DriveLesson brief{lesson.model, lesson.seconds, lesson.total_delay};
  brief.score = lesson.score;
  brief.score.horizons.clear();
  return fmt::format(
      "{}<h1>Driving of {}</h1>\n<h2>Summary</h2>\n<pre>{}</pre>\n{}<div "
      "class='columns'>\n{}{}{}{}</div>\n</html>\n",
      page_head("Ocellus driving"), escaped(profile_name), escaped(lesson_text(brief)),
      problems_section(lesson.problems), driven ? slip_sections(lesson) : "",
      latency_section(lesson), horizon_section(lesson.score.horizons), size_section(lesson.sizes));
}

}  // namespace ocellus
