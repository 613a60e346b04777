#include "spots.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "ocellus/color/color_table.hpp"
#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/ramp.hpp"

namespace ocellus {
namespace {

constexpr double kUsualSpot = 0.04;  // Metres across, in both leagues.
constexpr double kWidestSpot = 0.3;  // With room for a camera that sees only part of the floor.
constexpr std::size_t kMostSpots = 400;

struct Pixel {
  int x = 0;
  int y = 0;
};

int level_of(Rgb color) { return std::max({color.r, color.g, color.b}); }

// One paint as a blurred edge shows it: anywhere from half to full strength over a dark ground.
class Blend {
 public:
  Blend(Rgb paint, int ground, double tolerance)
      : ground_(ground),
        paint_{paint.r - ground_, paint.g - ground_, paint.b - ground_},
        length_(std::max(std::hypot(paint_[0], paint_[1], paint_[2]), 1.0)),
        slack_(kNoise + tolerance * length_) {}

  [[nodiscard]] bool has(Rgb color) const {
    const double red = color.r - ground_;
    const double green = color.g - ground_;
    const double blue = color.b - ground_;
    const double along = (red * paint_[0] + green * paint_[1] + blue * paint_[2]) / length_;
    return along > 0.55 * length_ && along < 1.7 * length_ &&
           red * red + green * green + blue * blue - along * along < slack_ * slack_;
  }

 private:
  static constexpr double kNoise = 7;
  double ground_;
  std::array<double, 3> paint_;
  double length_;
  double slack_;
};

// Grows regions of one paint from the evenest pixels that are neither floor nor dark.
class SpotFinder {
 public:
  SpotFinder(const Survey& survey, const Sketch& sketch, double metre)
      : survey_(survey),
        sketch_(sketch),
        floor_(*survey.typical[survey.floor()]),
        ground_(std::min({floor_.r, floor_.g, floor_.b}) * 2 / 3),
        full_(sketch.frame->close_ups.restore(sketch.frame->smooth, survey.scale)),
        // So many pixels across a spot are plenty, and averaging the rest quietens them.
        step_(std::max(1, static_cast<int>(kUsualSpot * metre * survey.scale / 14))),
        shrunk_(step_ > 1 ? shrink(full_, step_) : RgbImage()),
        zoom_(static_cast<double>(survey.scale) / step_),
        widest_(std::max(12, static_cast<int>(kWidestSpot * metre * zoom_))),
        past_spot_(1 + static_cast<int>(0.65 * kUsualSpot * metre * zoom_)),
        state_(image().size()) {}

  std::vector<Spot> find() && {
    constexpr double kOnePaint = 0.085;
    constexpr double kAnyShading = 0.3;
    std::vector<Spot> spots;
    for (const Pixel seed : seeds()) {
      if (state_(seed.x, seed.y) == kTaken) continue;
      const Rgb first = image()(seed.x, seed.y);
      const bool bounded = grow(seed, Blend(first, ground_, kOnePaint)) &&
                           grow(seed, Blend(region_color(), ground_, kOnePaint));
      for (const auto [x, y] : region_) state_(x, y) = kTaken;
      if (!bounded) continue;
      std::optional<Spot> spot = describe();
      // A ball is shaded, glossy and often clipped, so its tint varies more than paper's does.
      if (grow(seed, Blend(region_color(), ground_, kAnyShading), true)) {
        std::optional<Spot> whole = describe();
        if (whole && whole->roundness > std::max(0.6, spot ? spot->roundness - 0.2 : 0) &&
            (survey_.field.markers == Markers::kSsl || has_one_hue_round(*whole))) {
          spot = std::move(whole);
        }
      }
      if (spot && (stands_out(spot->color) || is_ringed_with_dark(seed))) {
        spots.push_back(*std::move(spot));
      }
    }
    return spots;
  }

 private:
  static constexpr std::uint8_t kTaken = 1;
  static constexpr std::uint8_t kVisiting = 2;

  [[nodiscard]] const RgbImage& image() const { return step_ > 1 ? shrunk_ : full_; }

  [[nodiscard]] bool stands_out(Rgb color) const {
    const Shade floor = survey_.exposure(floor_);
    const Shade shade = survey_.exposure(color);
    // Blue paper may be darker than a carpet. Black has nothing dim on it but robots' sides.
    const float least_rise = floor.saturation() > 0.15F ? -0.5F : 0.15F;
    const float tint = std::hypot(shade.u - floor.u, shade.v - floor.v);
    return shade.light > floor.light + 0.6F ||
           (shade.light > floor.light + least_rise && std::min(tint, shade.saturation()) > 0.25F);
  }

  // A green dot can have the very colour of the carpet, and show only by the black top around it.
  [[nodiscard]] bool is_ringed_with_dark(Pixel pixel) const {
    if (survey_.field.markers != Markers::kSsl) return false;
    const int dark = 2 * level_of(image()(pixel.x, pixel.y)) / 3 - 5;
    return std::ranges::all_of(kNeighbours, [&](const auto& step) {
      return std::ranges::any_of(std::array{past_spot_, 3 * past_spot_ / 2}, [&](int reach) {
        const int x = pixel.x + reach * step[0];
        const int y = pixel.y + reach * step[1];
        return image().size().contains(x, y) && level_of(image()(x, y)) < dark;
      });
    });
  }

  [[nodiscard]] std::vector<Pixel> seeds() const {
    constexpr double kSteepest = 0.45;
    enum Verdict : std::uint8_t { kUntried, kYes, kNo };
    std::vector<Verdict> verdicts(ColorTable::kCells);
    const RgbImage& picture = image();
    std::vector<std::pair<double, Pixel>> ranked;
    for (int y = 1; y + 1 < picture.height(); ++y) {
      const auto [begin, end] =
          sketch_.outline.row_span(static_cast<int>(y / zoom_), sketch_.outline.tolerance() / 2);
      const int last = std::min(static_cast<int>(end * zoom_), picture.width() - 1);
      for (int x = std::max(static_cast<int>(begin * zoom_), 1); x < last; ++x) {
        const std::size_t cell = ColorTable::cell_of(picture(x, y));
        if (verdicts[cell] == kUntried) {
          verdicts[cell] = stands_out(ColorTable::color_of(cell)) ? kYes : kNo;
        }
        if (verdicts[cell] == kNo && !is_ringed_with_dark({x, y})) continue;
        const double slope = std::hypot(distance_between(picture(x - 1, y), picture(x + 1, y)),
                                        distance_between(picture(x, y - 1), picture(x, y + 1))) /
                             (distance_between(picture(x, y), floor_) + 1);
        if (slope < kSteepest) ranked.emplace_back(slope, Pixel{x, y});
      }
    }
    std::ranges::stable_sort(ranked, {}, &std::pair<double, Pixel>::first);
    std::vector<Pixel> seeds(ranked.size());
    std::ranges::transform(ranked, seeds.begin(), &std::pair<double, Pixel>::second);
    return seeds;
  }

  // Fails if the region sprawls, or mostly goes over old ground, which also bounds the work.
  bool grow(Pixel seed, const Blend& paint, bool again = false) {
    const std::size_t allowance = again ? 12 * region_.size() : 0;
    region_.assign(1, seed);
    state_(seed.x, seed.y) |= kVisiting;
    std::size_t old = 0;
    bool bounded = true;
    for (std::size_t i = 0; i < region_.size() && bounded; ++i) {
      const Pixel from = region_[i];
      for (const auto [dx, dy] : kNeighbours) {
        const int x = from.x + dx;
        const int y = from.y + dy;
        if (!state_.size().contains(x, y) || state_(x, y) >= kVisiting ||
            !paint.has(image()(x, y))) {
          continue;
        }
        old += state_(x, y);
        state_(x, y) |= kVisiting;
        region_.push_back({x, y});
      }
      bounded = std::max(std::abs(from.x - seed.x), std::abs(from.y - seed.y)) <= widest_ &&
                (again ? region_.size() <= allowance : 2 * old <= region_.size() + 8);
    }
    for (const auto [x, y] : region_) state_(x, y) &= kTaken;
    return bounded;
  }

  [[nodiscard]] Rgb region_color() const {
    std::vector<Rgb> colors;
    colors.reserve(region_.size());
    for (const auto [x, y] : region_) colors.push_back(image()(x, y));
    return median_color(colors);
  }

  // The region in reading order, and the gaps in its rows that are brighter than its paint.
  [[nodiscard]] std::vector<Pixel> with_highlights(Rgb paint) const {
    std::vector<Pixel> sorted = region_;
    std::ranges::sort(sorted, {}, [](Pixel pixel) { return std::pair(pixel.y, pixel.x); });
    std::vector<Pixel> pixels;
    for (const auto [x, y] : sorted) {
      for (int gap = !pixels.empty() && pixels.back().y == y ? pixels.back().x + 1 : x; gap < x;
           ++gap) {
        const Rgb color = image()(gap, y);
        if (color.r >= 0.9 * paint.r && color.g >= 0.9 * paint.g && color.b >= 0.9 * paint.b) {
          pixels.push_back({gap, y});
        }
      }
      pixels.push_back({x, y});
    }
    return pixels;
  }

  // A highlight lies inside a ball, whereas a tag's other patches reach its rim.
  [[nodiscard]] bool has_one_hue_round(const Spot& spot) const {
    const Shade usual = survey_.exposure(spot.color);
    int rim = 0;
    int odd = 0;
    for (const auto [x, y] : region_) {
      if (norm(stored({1.0 * x, 1.0 * y}) - spot.centre) < 0.75 * spot.radius) continue;
      const Shade shade = survey_.exposure(image()(x, y));
      ++rim;
      odd += std::abs(turn_between(shade, usual)) > 0.4F ||
                     shade.saturation() < 0.4F * usual.saturation()
                 ? 1
                 : 0;
    }
    return odd <= 0.12 * rim;
  }

  [[nodiscard]] Vec2 stored(Vec2 pixel) const {
    return (pixel + Vec2{0.5, 0.5}) / zoom_ - Vec2{0.5, 0.5};
  }

  [[nodiscard]] std::optional<Spot> describe() const {
    constexpr std::size_t kLeastArea = 4;
    if (region_.size() < kLeastArea) return std::nullopt;
    const Rgb color = region_color();
    const std::vector<Pixel> pixels = with_highlights(color);
    Patch patch;
    for (const auto [x, y] : pixels) patch.add(Run{y, x, x + 1});
    const Ellipse ellipse = patch.ellipse();
    const double stretch = (norm(ellipse.major) + 0.5) / (norm(ellipse.minor) + 0.5);
    const double solidity = patch.area() / ellipse.area();
    if (stretch > 3.2 || solidity < 0.68) return std::nullopt;

    // A square's corners show in the fourth harmonic, once there are pixels enough to draw them.
    std::complex<double> corners;
    double spread = 0;
    Spot spot;
    for (const auto [x, y] : pixels) {
      const std::complex offset(x - ellipse.centre.x, y - ellipse.centre.y);
      corners += offset * offset * offset * offset;
      spread += std::norm(offset) * std::norm(offset);
      spot.samples.push_back(full_(x * step_ + step_ / 2, y * step_ + step_ / 2));
    }
    const double squareness =
        ramp(std::abs(corners) / spread, 0.12, 0.3) * ramp(patch.area(), 20, 60);
    spot.roundness = ramp(stretch, 2, 1.25) * ramp(solidity, 0.7, 0.92) * (1 - 0.7 * squareness);
    spot.centre = stored(ellipse.centre);
    spot.radius = std::sqrt(patch.area() / std::numbers::pi) / zoom_;
    spot.reach = 1.1 * norm(ellipse.major) / zoom_;
    spot.color = color;
    return spot;
  }

  const Survey& survey_;
  const Sketch& sketch_;
  Rgb floor_;
  int ground_;
  RgbImage full_;
  int step_;
  RgbImage shrunk_;
  double zoom_;  // Pixels of `image()` along a stored pixel.
  int widest_;
  int past_spot_;
  Mask state_;
  std::vector<Pixel> region_;
};

}  // namespace

std::vector<Spot> find_spots(const Survey& survey, const Sketch& sketch, double metre) {
  std::vector<Spot> found = SpotFinder(survey, sketch, metre).find();
  std::ranges::stable_sort(found, std::greater(), &Spot::radius);
  // A highlight is no spot of its own.
  std::vector<Spot> spots;
  for (Spot& spot : found) {
    const auto holds = [&](const Spot& other) {
      return norm(spot.centre - other.centre) < 0.8 * other.radius;
    };
    if (spots.size() < kMostSpots && std::ranges::none_of(spots, holds)) {
      spots.push_back(std::move(spot));
    }
  }
  return spots;
}

}  // namespace ocellus
