#include "ocellus/vision/robot_finder.hpp"

#include <algorithm>
#include <cmath>

#include "loose_tag.hpp"
#include "ocellus/vision/object_finder.hpp"
#include "tag_edges.hpp"
#include "tag_reader.hpp"

namespace ocellus {
namespace {

// Only the largest blobs are looked at, so that a frame of noise costs no more than a busy one.
constexpr std::size_t kMostBlobs = 512;
constexpr int kMostSeeds = 128;

// The few rough poses under which most of a tag's patches land on paint.
class Guesses {
 public:
  struct Guess {
    TagPose pose;
    int score = 0;
  };

  void offer(const Guess& guess) {
    Guess* slot = std::ranges::find_if(best_, [&](const Guess& other) {
      return norm(other.pose.turn - guess.pose.turn) < 0.2 * norm(guess.pose.turn);
    });
    if (slot == best_.end()) slot = &best_.back();
    if (guess.score <= slot->score) return;
    *slot = guess;
    for (; slot != best_.begin() && slot->score > slot[-1].score; --slot) {
      std::swap(*slot, slot[-1]);
    }
  }

  [[nodiscard]] std::span<const Guess> best_first() const {
    return {best_.begin(), std::ranges::find(best_, 0, &Guess::score)};
  }

 private:
  std::array<Guess, 4> best_{};
};

bool lies_on(std::span<const RobotSighting> robots, Vec2 pixel, double share) {
  return std::ranges::any_of(robots, [&](const RobotSighting& robot) {
    return norm(pixel - robot.pixel) < share * robot.radius;
  });
}

// Three spots of clutter can pass for a tag with a patch hidden, but seldom at the right size.
void drop_odd_sizes(std::vector<RobotSighting>& robots) {
  const auto surest = std::ranges::max_element(
      robots, {}, [](const RobotSighting& robot) { return robot.whole ? robot.quality : 0; });
  if (surest == robots.end() || !surest->whole) return;
  std::erase_if(robots, [usual = surest->scale](const RobotSighting& robot) {
    return !robot.whole && std::abs(std::log(robot.scale / usual)) > 0.25;
  });
}

}  // namespace

// The work on one frame.
struct RobotFinder::Search {
  RobotFinder& finder;
  const ImageView& frame;
  const Palette& palette;
  Shapes shapes;
  const Surroundings& around;

  [[nodiscard]] Label rival_of(int team) const {
    return finder.teams_.size() == 2 ? finder.teams_[1 - team].color : kUnknown;
  }

  [[nodiscard]] bool is_on_floor(Vec2 pixel, double margin) const {
    const FloorOutline& outline = around.outline;
    return !outline.empty() && outline.bearing(pixel).beyond < outline.tolerance() + margin;
  }

  // A robot may stand in a goal, which the floor leaves out.
  [[nodiscard]] bool is_in_bounds(const RobotSighting& robot) const {
    constexpr double kRadii = 3;
    if (!is_on_floor(robot.pixel, kRadii * robot.radius)) return false;
    if (!finder.camera_ || !finder.floor_) return true;
    const Team& team = finder.teams_[robot.team];
    const Vec2 place = finder.camera_->floor_point(robot.pixel, team.height).value_or(Vec2{});
    const Vec2 beyond = Vec2{std::abs(place.x), std::abs(place.y)} - *finder.floor_ / 2;
    return std::max(beyond.x, beyond.y) < kRadii * reach_of(team.tag) * robot.scale;
  }

  [[nodiscard]] std::optional<Slant> slant_at(Vec2 pixel, double height) const {
    const std::optional<Camera>& camera = finder.camera_;
    if (!camera) return Slant{{1, 0}, {0, finder.flipped_ ? 1.0 : -1.0}};
    const std::optional<Vec2> place = camera->floor_point(pixel, height);
    const std::optional<Vec2> right = camera->floor_point(pixel + Vec2{1, 0}, height);
    const std::optional<Vec2> below = camera->floor_point(pixel + Vec2{0, 1}, height);
    if (!place || !right || !below) return std::nullopt;
    return Slant{*right - *place, *below - *place}.inverse();
  }

  // Two for each patch that lands on a colour that it may have, and one on any other paint.
  [[nodiscard]] int score_of(const TagPose& pose, const Tag& tag, const TagReader& reader) const {
    int score = 0;
    for (const TagPatch& patch : std::span(tag.patches).subspan(1)) {
      const Vec2 pixel = pose.pixel(patch.centre);
      const int x = static_cast<int>(std::lrint(pixel.x));
      const int y = static_cast<int>(std::lrint(pixel.y));
      const Label label = frame.size.contains(x, y) ? around.label_at(x, y) : kUnknown;
      const bool bare = label == kUnknown || label == around.floor || label == around.wall;
      score += reader.allows(label) ? 2 : bare ? 0 : 1;
    }
    return score;
  }

  // Each blob nearby may be any of the other patches, which gives a heading and a scale.
  [[nodiscard]] Guesses guess(const Tag& tag, const TagReader& reader, const Slant& slant,
                              Vec2 centre, double area) const {
    const TagPatch& own = tag.patches.front();
    const double likely_metre = std::sqrt(area / area_of(own));
    const double reach = 4 * reach_of(tag) * likely_metre;
    const int least_score = static_cast<int>(tag.patches.size()) - 1;
    Guesses guesses;
    for (const Blob& blob : shapes.blobs) {
      const Vec2 away = blob.centroid - centre;
      if (dot(away, away) > reach * reach || !reader.allows(blob.label)) continue;
      for (const TagPatch& patch : std::span(tag.patches).subspan(1)) {
        const auto pose = TagPose::through(slant, own.centre, centre, patch.centre, blob.centroid);
        const double metre = pose.pixels_a_metre();
        // Blur swells a blob, and a wrong class eats into it.
        const double share = blob.area / (area_of(patch) * metre * metre);
        if (metre < 0.45 * likely_metre || metre > 2.2 * likely_metre || share < 0.1 || share > 5) {
          continue;
        }
        const int score = score_of(pose, tag, reader);
        if (score >= least_score) guesses.offer({pose, score});
      }
    }
    return guesses;
  }

  // A robot with a single identity colour is numbered by that colour.
  [[nodiscard]] std::optional<int> id_of_color(Label color) const {
    const std::vector<Label>& colors = finder.identity_colors_;
    const auto found = std::ranges::find(colors, color);
    if (found == colors.end()) return std::nullopt;
    return static_cast<int>(found - colors.begin());
  }

  [[nodiscard]] std::optional<RobotSighting> read_tag(int index, Vec2 centre, double area) const {
    constexpr double kClearLead = 1.3;
    const Team& team = finder.teams_[index];
    const std::optional<Slant> slant = slant_at(centre, team.height);
    if (!slant) return std::nullopt;
    const TagReader reader(frame, palette, team, finder.identity_colors_, rival_of(index));
    const Guesses guesses = guess(team.tag, reader, *slant, centre, area);

    const auto merit = [](const TagReading& each) { return each.quality * (each.whole ? 2 : 1); };
    TagReading best;
    double rival = 0;  // The merit of the best reading that faces another way.
    int best_score = 0;
    const auto weigh = [&](const TagReading& reading) {
      if (norm(reading.pose.turn - best.pose.turn) > 0.3 * norm(reading.pose.turn)) {
        rival = std::max(rival, std::min(merit(best), merit(reading)));
      }
      if (merit(reading) <= merit(best)) return false;
      best = reading;
      return true;
    };
    for (const auto& [pose, score] : guesses.best_first()) {
      if (best.quality > 0.5 && score < best_score - (best.whole ? 0 : 1)) break;
      const std::optional<TagReading> reading = reader.read(pose);
      if (reading && weigh(*reading)) best_score = score;
    }
    // Dots that clip, run together or have the carpet's colour make no blobs to guess from.
    if (const TagPatch& own = team.tag.patches[0]; own.round && merit(best) < 1.5) {
      const double scale = finder.camera_ ? 1 : std::sqrt(area / area_of(own));
      const std::optional<TagPose> pose = reader.turned_to_dots({*slant, centre, {scale, 0}});
      const std::optional<TagReading> reading = pose ? reader.read(*pose) : std::nullopt;
      // With no geometry, no known size speaks for it.
      if (reading && reading->whole && (finder.camera_ || reading->quality > 0.8)) weigh(*reading);
    }
    // Small round spots are what clutter has most of.
    const double least = team.tag.patches[0].round ? 0.48 : kConvincing;
    if (best.quality < least || lies_on(finder.robots_, best.pose.origin, 1.2)) return std::nullopt;

    RobotSighting robot{.team = index,
                        .pixel = best.pose.origin,
                        .radius = reach_of(team.tag) * best.pose.pixels_a_metre(),
                        .quality = best.quality,
                        .scale = norm(best.pose.turn),
                        .whole = best.whole};
    if (!is_in_bounds(robot)) return std::nullopt;
    if (kClearLead * rival < merit(best)) {
      robot.heading = angle_of(squared_to_edges(frame, team.tag, best.pose).turn);
      robot.colors = best.colors;
      const bool one_color = team.any_layout && best.colors[0] == best.colors[1];
      robot.id = one_color ? id_of_color(best.colors[0]) : reader.id_of(best.colors);
    }
    return robot;
  }

  // The patches of two robots that touch may be one blob.
  [[nodiscard]] bool read_pair(int team, const Patch& both) const {
    const auto [centre, major, minor] = both.ellipse();
    for (const Vec2 axis : {major, minor, 0.7 * (major + minor), 0.7 * (major - minor)}) {
      const auto one = read_tag(team, centre + 0.45 * axis, both.area() / 2);
      if (!one || !one->heading) continue;
      const auto other = read_tag(team, centre - 0.45 * axis, both.area() / 2);
      if (!other || !other->heading || norm(one->pixel - other->pixel) < 0.8 * one->radius)
        continue;
      finder.robots_.insert(finder.robots_.end(), {*one, *other});
      return true;
    }
    return false;
  }

  void read_tags(int team, int seed) const {
    const Blob& blob = shapes.blobs[seed];
    if (!is_on_floor(blob.centroid, 8 * std::sqrt(blob.area))) return;
    const std::optional<RobotSighting> robot = read_tag(team, blob.centroid, blob.area);
    const Tag& tag = finder.teams_[team].tag;
    const double metre = robot ? robot->radius / reach_of(tag) : 0;
    const bool too_large = blob.area > 1.5 * area_of(tag.patches[0]) * metre * metre;
    if (too_large && !tag.patches[0].round && read_pair(team, shapes.patches[seed])) return;
    if (robot) finder.robots_.push_back(*robot);
  }

  void gather(int team, int seed) const {
    const Blob& own = shapes.blobs[seed];
    const std::optional<Slant> slant = slant_at(own.centroid, finder.teams_[team].height);
    if (!finder.teams_[team].any_layout || !slant || !is_on_floor(own.centroid, 0)) return;
    const Vec2 floor = finder.floor_.value_or(Vec2{1.5, 1.3});
    const double metre =
        std::sqrt(finder.camera_ ? slant->area() : around.outline.area() / (floor.x * floor.y));
    const auto is_patch = [&](const Blob& blob) {
      const bool is_rivals = blob.label == rival_of(team) && blob.area < 0.7 * own.area;
      return (is_rivals || id_of_color(blob.label)) && !finder.covers(blob.centroid);
    };
    std::optional<RobotSighting> robot = gather_tag(shapes, seed, *slant, metre, is_patch);
    if (!robot || robot->quality < kConvincing || lies_on(finder.robots_, robot->pixel, 1)) return;
    robot->team = team;
    robot->id = id_of_color(robot->colors[0]);
    finder.robots_.push_back(*robot);
  }

  // Larger blobs come first, so a tag's patch in the other team's colour is covered by then.
  void for_each_seed(void (Search::*visit)(int, int) const) const {
    int seeds = 0;
    for (int i = 0; i < std::ssize(shapes.blobs) && seeds < kMostSeeds; ++i) {
      const auto team = std::ranges::find(finder.teams_, shapes.blobs[i].label, &Team::color);
      if (team == finder.teams_.end() || finder.covers(shapes.blobs[i].centroid)) continue;
      if (finder.robots_.size() + 2 > kMostRobots) return;
      ++seeds;
      (this->*visit)(static_cast<int>(team - finder.teams_.begin()), i);
    }
  }
};

RobotFinder::RobotFinder(const Field& field, std::optional<Camera> camera, bool flipped)
    : teams_(teams_of(field)),
      identity_colors_(identity_colors(field)),
      camera_(std::move(camera)),
      flipped_(flipped),
      floor_(field.floor.size) {
  patches_.reserve(kMostBlobs);
  robots_.reserve(kMostRobots);
}

std::span<const RobotSighting> RobotFinder::find(const ImageView& frame, const Palette& palette,
                                                 std::span<const Blob> blobs,
                                                 std::span<const Run> runs,
                                                 const Surroundings& around) {
  robots_.clear();
  blobs = blobs.first(std::min(blobs.size(), kMostBlobs));
  patches_.assign(blobs.size(), {});
  for (const Run& run : runs) {
    if (run.blob < std::ssize(blobs)) patches_[run.blob].add(run);
  }
  const Search search{*this, frame, palette, {blobs, patches_}, around};
  search.for_each_seed(&Search::read_tags);
  drop_odd_sizes(robots_);
  search.for_each_seed(&Search::gather);
  return robots_;
}

bool RobotFinder::covers(Vec2 pixel) const { return lies_on(robots_, pixel, 0.75); }

}  // namespace ocellus
