#include "tag_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ocellus/color/shade.hpp"
#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

// Levels of RGB by which paint must differ from the robot's top.
constexpr double kLeastContrast = 18;
// How far, in `Shade`'s disc, a patch may be from the typical colour of its class.
constexpr double kNearTint = 0.3;

Vec3 levels_of(Rgb color) { return {1.0 * color.r, 1.0 * color.g, 1.0 * color.b}; }

Rgb rgb_from(Vec3 levels) {
  const auto byte = [](double level) { return static_cast<std::uint8_t>(std::lrint(level)); };
  return {byte(levels.x), byte(levels.y), byte(levels.z)};
}

double shorter_side(const TagPatch& patch) { return std::min(patch.size.x, patch.size.y); }

// Half the size of the window in which a patch is measured.
Vec2 window_of(const TagPatch& patch) {
  // A dot touches the rim of the top, and the carpet beyond may have its very colour.
  return patch.size / 2 + (patch.round ? 0.14 : 0.22) * shorter_side(patch) * Vec2{1, 1};
}

Vec3 levels_near(const ImageView& frame, Vec2 pixel) {
  const auto nearest = [](double place, int count) {
    return static_cast<int>(std::clamp(place + 0.5, 0.0, count - 1.0));
  };
  return levels_of(
      rgb_at(frame, nearest(pixel.x, frame.size.width), nearest(pixel.y, frame.size.height)));
}

Vec3 core_of(const ImageView& frame, const TagPose& pose, const TagPatch& patch) {
  constexpr std::array<Vec2, 5> kPlaces{{{0, 0}, {0.17, 0}, {-0.17, 0}, {0, 0.17}, {0, -0.17}}};
  Vec3 sum;
  for (const Vec2 at : kPlaces) {
    const Vec2 place = patch.centre + Vec2{at.x * patch.size.x, at.y * patch.size.y};
    sum = sum + levels_near(frame, pose.pixel(place));
  }
  return 1.0 / kPlaces.size() * sum;
}

// The colours on a circle about the robot's centre, darkest first.
std::array<Vec3, 12> circle_of(const ImageView& frame, const TagPose& pose, double radius) {
  constexpr Vec2 kTwelfth{0.8660254, 0.5};
  std::array<Vec3, 12> colors;
  for (Vec2 place{radius, 0}; Vec3 & color : colors) {
    color = levels_near(frame, pose.pixel(place));
    place = turned(place, kTwelfth);
  }
  std::ranges::sort(colors, {}, [](Vec3 color) { return color.x + color.y + color.z; });
  return colors;
}

bool are_neighbours(const TagPatch& one, const TagPatch& other) {
  const Vec2 apart = one.centre - other.centre;
  const Vec2 reach = window_of(one) + other.size / 2;
  if (one.round) return norm(apart) < reach.x;
  return std::abs(apart.x) < reach.x && std::abs(apart.y) < reach.y;
}

auto agrees_with(const TagColors& colors) {
  return [&colors](const TagId& id) {
    return std::equal(id.colors.begin(), id.colors.end(), colors.begin(),
                      [](Label meant, Label seen) { return seen == meant || seen == kUnknown; });
  };
}

// Tells a patch's paint from whatever it may blend into at its edge.
class Paint {
 public:
  Paint(Vec3 core, Vec3 top, bool is_dot)
      : is_dot_(is_dot), core_(core), contrast_(norm(core - top)), rivals_{top} {}

  [[nodiscard]] bool stands_out() const { return contrast_ >= kLeastContrast; }

  void add_rival(Vec3 color) {
    if (norm(color - core_) > 0.18 * contrast_) rivals_[count_++] = color;
  }

  // Only the upper half of a blurred edge counts, as that depends least on what lies beyond it.
  [[nodiscard]] double share_of(Vec3 color) const {
    double nearest = dot(color - rivals_[0], color - rivals_[0]);
    for (int i = 1; i < count_; ++i) {
      nearest = std::min(nearest, dot(color - rivals_[i], color - rivals_[i]));
    }
    // A core may have been taken at a dot's edge, so a brighter shade is its paint too.
    const Vec3 rise = color - rivals_[0];
    const double depth = is_dot_ ? dot(rise, core_ - rivals_[0]) / (contrast_ * contrast_) : 1;
    const double own = norm(rivals_[0] + 1 / std::max(depth, 1.0) * rise - core_);
    return ramp(own / (own + std::sqrt(nearest)), 0.55, 0.2);
  }

 private:
  bool is_dot_;
  Vec3 core_;
  double contrast_;
  std::array<Vec3, Tag::kMostPatches + 2> rivals_;
  int count_ = 1;
};

struct Coat {
  Vec2 centre;
  Vec3 color;
  double fill = 0;   // Its area against the patch's.
  double cover = 0;  // The share of the patch that it covers, the blurred edge apart.
};

Coat coat_of(const ImageView& frame, const TagPose& pose, const TagPatch& patch,
             const Paint& paint) {
  constexpr double kSamplesAcross = 12;
  const Slant axes = pose.axes();
  const Slant back = axes.inverse();
  const Vec2 middle = pose.pixel(patch.centre);
  const Vec2 half = window_of(patch);
  const auto span = [&](double Vec2::* axis, int count) {
    const double a = axes.x.*axis * half.x;
    const double b = axes.y.*axis * half.y;
    const double reach = patch.round ? std::sqrt(a * a + b * b) : std::abs(a) + std::abs(b);
    return std::pair(static_cast<int>(std::clamp(middle.*axis - reach + 1, 0.0, 1.0 * count)),
                     static_cast<int>(std::clamp(middle.*axis + reach, -1.0, count - 1.0)));
  };
  const auto [left, right] = span(&Vec2::x, frame.size.width);
  const auto [top, bottom] = span(&Vec2::y, frame.size.height);
  const int step =
      1 + static_cast<int>(shorter_side(patch) * pose.pixels_a_metre() / kSamplesAcross);

  const auto within = [&](Vec2 at, Vec2 limit) {
    return patch.round ? dot(at, at) <= limit.x * limit.x
                       : std::abs(at.x) <= limit.x && std::abs(at.y) <= limit.y;
  };
  const Vec2 inside = patch.size - half;
  int inner = 0;
  Coat sum;
  for (int y = top; y <= bottom; y += step) {
    for (int x = left; x <= right; x += step) {
      const Vec2 pixel{1.0 * x, 1.0 * y};
      const Vec2 at = back.to_image(pixel - middle);
      if (!within(at, half)) continue;
      const Vec3 color = levels_of(rgb_at(frame, x, y));
      const double share = paint.share_of(color);
      sum = {sum.centre + share * pixel, sum.color + share * color, sum.fill + share, sum.cover};
      if (!within(at, inside)) continue;
      sum.cover += share;
      ++inner;
    }
  }
  if (sum.fill == 0) return {};
  return {sum.centre / sum.fill, 1 / sum.fill * sum.color,
          sum.fill * step * step / (area_of(patch) * axes.area()),
          inner > 0 ? sum.cover / inner : 1};
}

}  // namespace

struct TagReader::Measure {
  Rgb color;
  std::optional<Vec2> centre;  // If paint of about the patch's size stands out there.
  double contrast = 0;
  double shape = 0;  // From 0 to 1: how well the paint has the patch's outline.
};

TagReader::TagReader(const ImageView& frame, const Palette& palette, const Team& team,
                     std::span<const Label> identity_colors, Label rival_team)
    : frame_(frame),
      palette_(palette),
      team_(team),
      patches_(team.tag.patches),
      rival_team_(rival_team),
      reach_(reach_of(team.tag)) {
  for (const TagId& id : team.tag.ids) {
    for (const Label color : id.colors) allowed_.set(color);
  }
  blank_ = allowed_;
  blank_.reset(rival_team);
  for (const Label color : identity_colors) {
    blank_.reset(color);
    if (team.any_layout) allowed_.set(color);
  }
}

// Returns the colour of the robot's top.
Vec3 TagReader::measure(const TagPose& pose, Measures& measures) const {
  const Vec3 inner = circle_of(frame_, pose, 0.6 * reach_)[1];
  const Vec3 rim = circle_of(frame_, pose, reach_)[1];
  // The top shows between dots, but a tag of squares may cover it.
  const Vec3 top = patches_[0].round || norm(inner) < norm(rim) ? inner : rim;
  const Vec3 floor = circle_of(frame_, pose, 1.2 * reach_)[7];
  std::array<Vec3, Tag::kMostPatches> cores;
  std::ranges::transform(patches_, cores.begin(),
                         [&](const TagPatch& patch) { return core_of(frame_, pose, patch); });

  for (std::size_t i = 0; i < patches_.size(); ++i) {
    measures[i] = {rgb_from(cores[i])};
    Paint paint(cores[i], top, patches_[i].round);
    if (!paint.stands_out()) continue;
    paint.add_rival(floor);
    for (std::size_t j = 0; j < patches_.size(); ++j) {
      if (are_neighbours(patches_[i], patches_[j])) paint.add_rival(cores[j]);
    }
    const Coat coat = coat_of(frame_, pose, patches_[i], paint);
    if (coat.fill < 0.25 || coat.fill > 1.5) continue;
    measures[i] = {rgb_from(coat.color), coat.centre, norm(coat.color - top),
                   ramp(coat.cover, 0.6, 0.85) * ramp(coat.fill, 1.5, 1.3)};
  }
  return top;
}

// The turn, scale and shift that bring the patches nearest to their paint.
bool TagReader::refit(const Measures& measures, TagPose& pose) const {
  const Slant level = pose.slant.inverse();
  Vec2 mean_place;
  Vec2 mean_pixel;
  int count = 0;
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    if (!measures[i].centre) continue;
    mean_place = mean_place + patches_[i].centre;
    mean_pixel = mean_pixel + *measures[i].centre;
    ++count;
  }
  if (count < 2) return false;
  mean_place = mean_place / count;
  mean_pixel = mean_pixel / count;
  Vec2 turn;
  double spread = 0;
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    if (!measures[i].centre) continue;
    const Vec2 meant = patches_[i].centre - mean_place;
    const Vec2 seen = level.to_image(*measures[i].centre - mean_pixel);
    turn = turn + Vec2{dot(meant, seen), cross(meant, seen)};
    spread += dot(meant, meant);
  }
  if (!(norm(turn) > 0.5 * spread * norm(pose.turn))) return false;
  pose.turn = turn / spread;
  pose.origin = mean_pixel - pose.axes().to_image(mean_place);
  return true;
}

// How far a patch's paint is from its place, in shares of its shorter side.
double TagReader::misfit(const TagPose& pose, const Measures& measures, int patch) const {
  const std::optional<Vec2>& centre = measures[patch].centre;
  if (!centre) return 0;
  return norm(*centre - pose.pixel(patches_[patch].centre)) /
         (shorter_side(patches_[patch]) * pose.pixels_a_metre());
}

// Clutter has spots of colour too, but not a plain dark top between them.
double TagReader::plainness(const TagPose& pose, const Measures& measures, Vec3 top) const {
  double plain = 0;
  int gaps = 0;
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Vec2 gap = (patches_[i].centre + patches_[j].centre) / 2;
      const auto is_near = [&](const TagPatch& patch) {
        return !patch.round || norm(gap - patch.centre) < window_of(patch).x;
      };
      if (!measures[i].centre || !measures[j].centre || std::ranges::any_of(patches_, is_near)) {
        continue;
      }
      const double glow = norm(levels_near(frame_, pose.pixel(gap)) - top);
      plain += ramp(2 * glow / (measures[i].contrast + measures[j].contrast), 0.7, 0.4);
      ++gaps;
    }
  }
  return gaps == 0 ? 1 : ramp(plain / gaps, 0.3, 0.9);
}

double TagReader::distance(Rgb color, Label label) const {
  constexpr double kUnlike = 2;
  const LearnedColor* const learned = palette_.find(label);
  if (learned == nullptr) return kUnlike;
  const Shade seen = shade_of(color);
  const Shade known = shade_of(learned->typical);
  return norm(Vec2{seen.u - known.u, seen.v - known.v});
}

// The table must keep every class apart, and loses a dot that clips or lies in shadow. Here only
// the tag's few colours compete.
Label TagReader::classify(Rgb color) const {
  if (const Label label = palette_.table[color]; allowed_[label]) return label;
  Label best = kUnknown;
  double nearest = kNearTint;
  double second = 0.5;
  for (Label label = 1; label <= kMaxColors; ++label) {
    if (!allowed_[label]) continue;
    const double away = distance(color, label);
    if (away < nearest && best != kUnknown) second = nearest;
    if (away < nearest) {
      nearest = away;
      best = label;
    } else {
      second = std::min(second, away);
    }
  }
  if (team_.any_layout) second = std::min(second, distance(color, rival_team_));
  return nearest < 0.6 * second ? best : kUnknown;
}

std::optional<TagPose> TagReader::turned_to_dots(const TagPose& pose) const {
  constexpr int kHeadings = 36;
  const Vec2 notch = towards(2 * std::numbers::pi / kHeadings);
  const Vec3 top = circle_of(frame_, pose, 0.6 * reach_)[1];
  std::optional<TagPose> best;
  double clearest = kLeastContrast;
  TagPose trial = pose;
  for (int i = 0; i < kHeadings; ++i, trial.turn = turned(trial.turn, notch)) {
    double faintest = std::numeric_limits<double>::infinity();
    for (const TagPatch& dot : patches_.subspan(1)) {
      faintest = std::min(faintest, norm(levels_near(frame_, trial.pixel(dot.centre)) - top));
      if (faintest <= clearest) break;
    }
    if (faintest <= clearest) continue;
    clearest = faintest;
    best = trial;
  }
  return best;
}

std::optional<TagReading> TagReader::read(TagPose pose) const {
  constexpr int kMostPasses = 4;
  constexpr double kSettledPixels = 0.3;
  constexpr double kAstray = 0.2;
  const int count = static_cast<int>(patches_.size());
  Measures measures;
  Vec3 top;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    const TagPose before = pose;
    top = measure(pose, measures);
    if (!refit(measures, pose)) return std::nullopt;
    const double moved = norm(pose.origin - before.origin) +
                         reach_ * norm(pose.slant.to_image(pose.turn - before.turn));
    if (moved < kSettledPixels) break;
  }
  const auto worst_patch = [&] {
    int worst = 0;
    for (int i = 1; i < count; ++i) {
      if (misfit(pose, measures, i) > misfit(pose, measures, worst)) worst = i;
    }
    return worst;
  };
  // A patch that is half hidden pulls the others aside.
  if (const int worst = worst_patch(); misfit(pose, measures, worst) > kAstray) {
    measures[worst].centre.reset();
    if (!refit(measures, pose)) return std::nullopt;
  }
  if (!measures[0].centre && !blank_[team_.color]) return std::nullopt;
  if (const Rgb own = measures[0].color;
      palette_.table[own] != team_.color &&
      distance(own, team_.color) > std::min(kNearTint, distance(own, rival_team_))) {
    return std::nullopt;
  }

  TagReading reading{.pose = pose, .whole = measures[0].centre.has_value()};
  int missing = 0;
  int unread = 0;
  for (int i = 1; i < count; ++i) {
    const Label color = classify(measures[i].color);
    if (team_.any_layout && palette_.table[measures[i].color] == team_.color) return std::nullopt;
    const bool present = measures[i].centre || blank_[color];
    reading.colors[i - 1] = present ? color : kUnknown;
    reading.whole = reading.whole && measures[i].centre;
    missing += present ? 0 : 1;
    unread += reading.colors[i - 1] == kUnknown ? 1 : 0;
  }
  // Three dots of four still fix a pattern, but two patches would fit anything.
  if (missing > (count - 1) / 4 || 2 * unread > count - 1) return std::nullopt;
  reading.quality = ramp(misfit(pose, measures, worst_patch()), 1.5 * kAstray, 0.25 * kAstray) *
                    (1 - 0.15 * unread - 0.1 * missing) * plainness(pose, measures, top);
  // A tag of another layout can be made to fit by its patches' places, but not by their shapes.
  if (team_.any_layout) {
    reading.quality *=
        std::ranges::min(std::span(measures).first(count), {}, &Measure::shape).shape;
  } else if (std::ranges::none_of(team_.tag.ids, agrees_with(reading.colors))) {
    // A tag may fit the other way round too, but then with colours that no robot wears.
    reading.quality *= 0.5;
  }
  return reading;
}

std::optional<int> TagReader::id_of(const TagColors& colors) const {
  const std::vector<TagId>& ids = team_.tag.ids;
  if (std::ranges::count_if(ids, agrees_with(colors)) != 1) return std::nullopt;
  return std::ranges::find_if(ids, agrees_with(colors))->id;
}

}  // namespace ocellus
