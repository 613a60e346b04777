#include "ocellus/formats/plan_files.hpp"

#include <algorithm>

#include "json_entry.hpp"
#include "report/html.hpp"
#include "svg.hpp"

namespace ocellus {
namespace {

/// Without case, punctuation or a plural's ending.
std::string stem_of(const std::string& key) {
  std::string stem = ascii_lower(key);
  std::erase_if(stem, [](char letter) { return letter < 'a' || letter > 'z'; });
  if (stem.ends_with('s')) stem.pop_back();
  return stem;
}

/// A misspelt key that was passed over would send the robot through whatever it described.
void refuse_near_misses(const JsonEntry& entry, std::initializer_list<std::string> keys) {
  for (const auto& item : entry.object().items()) {
    if (std::ranges::count(keys, item.key()) > 0) continue;
    for (const std::string& key : keys) {
      if (stem_of(item.key()) == stem_of(key)) entry[item.key()].refuse("should be spelt " + key);
    }
  }
}

Vec2 read_pair(const JsonEntry& entry) {
  const auto [x, y] = entry.numbers<2>();
  return {x, y};
}

Zone read_zone(const JsonEntry& entry) {
  const auto [left, bottom, right, top] = entry.numbers<4>();
  return {{left, bottom}, {right, top}};
}

PlanScene read_plan_scene(const JsonEntry& root) {
  refuse_near_misses(
      root, {"bounds", "radius", "start", "goal", "obstacles", "keep_out", "speed", "horizon"});
  PlanScene scene{.bounds = read_zone(root["bounds"]),
                  .radius = root["radius"].number(),
                  .start = read_pair(root["start"]),
                  .goal = read_pair(root["goal"])};
  const auto list = [&](const std::string& key) {
    return root.has(key) ? root[key].items() : std::vector<JsonEntry>();
  };
  for (const JsonEntry& disc : list("obstacles")) {
    refuse_near_misses(disc, {"at", "radius", "velocity"});
    scene.obstacles.push_back({read_pair(disc["at"]), disc["radius"].number(),
                               disc.has("velocity") ? read_pair(disc["velocity"]) : Vec2{}});
  }
  for (const JsonEntry& zone : list("keep_out")) scene.keep_out.push_back(read_zone(zone));
  if (root.has("speed")) scene.speed = root["speed"].number();
  if (root.has("horizon")) scene.horizon = root["horizon"].number();
  return scene;
}

std::string cause_of(const Json::parse_error& error, std::string_view json) {
  if (error.byte > json.size()) return "it ends too soon; a scene must be whole, on one line";
  const std::string near =
      ascii_lower(std::string(json.substr(error.byte < 2 ? 0 : error.byte - 2, 4)));
  if (near.find("nan") != std::string::npos || near.find("inf") != std::string::npos) {
    return fmt::format("there is NaN or infinity at column {}; numbers must be finite", error.byte);
  }
  return fmt::format("it is not JSON in UTF-8, from column {}", error.byte);
}

constexpr Vec2 kScenePanel{480, 390};
constexpr double kBorder = 12;
constexpr double kCaption = 22;

/// One scene, as large as fits its place on the sheet.
class ScenePanel {
 public:
  ScenePanel(const PlannedScene& planned, Vec2 corner)
      : planned_(planned), scene_(planned.scene), corner_(corner) {
    Zone shown = scene_.bounds;
    for (const Vec2 end : {scene_.start, scene_.goal}) {
      shown = {{std::min(shown.low.x, end.x), std::min(shown.low.y, end.y)},
               {std::max(shown.high.x, end.x), std::max(shown.high.y, end.y)}};
    }
    const double rim = 2 * scene_.radius + 1e-3;
    const Vec2 size = shown.high - shown.low + Vec2{rim, rim};
    middle_ = 0.5 * (shown.low + shown.high);
    scale_ = std::min((kScenePanel.x - 2 * kBorder) / size.x,
                      (kScenePanel.y - 2 * kBorder - kCaption) / size.y);
  }

  [[nodiscard]] std::string drawing() const {
    const Route& route = planned_.route;
    // An inner drawing clips whatever lies far outside the bounds.
    std::string text = fmt::format("<svg x='{}' y='{}' width='{}' height='{}'>\n", corner_.x,
                                   corner_.y, kScenePanel.x, kScenePanel.y);
    text += box(scene_.bounds, 0, "fill='#f3f8f1' stroke='#8aa584'");
    for (const Zone& zone : scene_.keep_out) text += box(zone, scene_.radius, "fill='#f8e0dc'");
    for (const MovingDisc& disc : scene_.obstacles) {
      text += circle(disc.at, disc.radius + scene_.radius, "fill='#dde1e6'");
    }
    for (const Zone& zone : scene_.keep_out) text += box(zone, 0, "fill='#dd8f84'");
    for (const MovingDisc& disc : scene_.obstacles) text += obstacle(disc);

    std::vector<Vec2> path;
    path.reserve(route.path.size());
    for (const Vec2 point : route.path) path.push_back(at(point));
    text += circle(scene_.start, scene_.radius, "fill='#9cc3f0'");
    text += circle(scene_.goal, scene_.radius, "fill='none' stroke='#1a8f3c' stroke-width='2'");
    text += svg::polyline(path, "stroke='#1565c0' stroke-width='1.5'");
    for (const Vec2 point : path) text += svg::circle(point, 1.8, "fill='#1565c0'");
    const std::string caption = fmt::format("{}: {}, {:.3f} m", escaped(planned_.title),
                                            name_of(route.status), route.length);
    const bool is_ok = route.status == RouteStatus::kOk;
    return text + svg::label({kBorder, kCaption}, caption, is_ok ? "" : "fill='#c62828'") +
           "</svg>\n";
  }

 private:
  [[nodiscard]] Vec2 at(Vec2 point) const {
    const Vec2 offset = scale_ * (point - middle_);
    return {kScenePanel.x / 2 + offset.x, (kScenePanel.y + kCaption) / 2 - offset.y};
  }

  [[nodiscard]] std::string circle(Vec2 centre, double radius, std::string_view style) const {
    return svg::circle(at(centre), std::max(scale_ * radius, 2.0), style);
  }

  [[nodiscard]] std::string box(const Zone& zone, double grown, std::string_view style) const {
    const Vec2 top_left = at({zone.low.x - grown, zone.high.y + grown});
    const Vec2 size = at({zone.high.x + grown, zone.low.y - grown}) - top_left;
    return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' {}/>\n",
                       top_left.x, top_left.y, size.x, size.y, style);
  }

  /// One that moves is drawn again where the robot comes nearest to it.
  [[nodiscard]] std::string obstacle(const MovingDisc& disc) const {
    std::string text = circle(disc.at, disc.radius, "fill='#4a5560'");
    if (disc.velocity == Vec2{}) return text;
    const Vec2 met = where_met(disc);
    return text + svg::line(at(disc.at), at(met), "stroke='#4a5560' stroke-dasharray='4 3'") +
           circle(met, disc.radius, "fill='none' stroke='#4a5560'");
  }

  [[nodiscard]] Vec2 where_met(const MovingDisc& disc) const {
    constexpr int kSteps = 50;
    const std::vector<Vec2>& path = planned_.route.path;
    Vec2 met = disc.at + std::min(1.0, scene_.horizon) * disc.velocity;
    double nearest = std::numeric_limits<double>::infinity();
    double time = 0;
    for (std::size_t leg = 1; leg < path.size(); ++leg) {
      const Vec2 step = (path[leg] - path[leg - 1]) / kSteps;
      for (int i = 1; i <= kSteps; ++i) {
        time += norm(step) / scene_.speed;
        const Vec2 there = disc.at + std::min(time, scene_.horizon) * disc.velocity;
        const double distance = norm(there - path[leg - 1] - i * step);
        if (distance < nearest) met = there;
        nearest = std::min(nearest, distance);
      }
    }
    return met;
  }

  const PlannedScene& planned_;
  const PlanScene& scene_;
  Vec2 corner_;
  Vec2 middle_;
  double scale_ = 1;
};

}  // namespace

Result<PlanScene> parse_plan_scene(std::string_view json) {
  try {
    const Json root = parse_bounded(json);
    if (!root.is_object()) return fail("bad_scene", "it should be one scene, as a JSON object");
    return read_plan_scene(JsonEntry(root, ""));
  } catch (const JsonMistake& mistake) {
    return fail("bad_scene", "{}", mistake.what());
  } catch (const Json::parse_error& error) {
    return fail("bad_scene", "{}", cause_of(error, json));
  } catch (const Json::out_of_range&) {
    return fail("bad_scene", "a number is too large");
  }
}

std::string route_json(const Route& route) {
  // To a tenth of a micrometre, as a route may pass within a few of something.
  constexpr int kDecimals = 7;
  std::string path;
  for (const Vec2 point : route.path) {
    path += fmt::format("{}[{},{}]", path.empty() ? "" : ",", rounded(point.x, kDecimals),
                        rounded(point.y, kDecimals));
  }
  return fmt::format("{{\"status\":\"{}\",\"path\":[{}],\"length\":{}}}\n", name_of(route.status),
                     path, rounded(route.length, kDecimals));
}

std::string planned_scenes_svg(std::span<const PlannedScene> planned) {
  const int count = static_cast<int>(planned.size());
  const int columns = std::clamp(count, 1, 3);
  const int rows = std::max(1, (count + columns - 1) / columns);
  std::string text = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='14'>\n<rect width='{0}' height='{1}' fill='white'/>\n",
      columns * kScenePanel.x, rows * kScenePanel.y);
  for (int i = 0; i < count; ++i) {
    const auto [row, column] = std::div(i, columns);
    text += ScenePanel(planned[i], {column * kScenePanel.x, row * kScenePanel.y}).drawing();
  }
  return text + "</svg>\n";
}

}  // namespace ocellus
