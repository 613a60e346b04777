#include <algorithm>

#include "mirror_stages.hpp"

namespace ocellus {
namespace {

using enum MirrorFamily;
using Law = Band::Law;

/// A flat facet then misses its law by a four-hundredth of the band at most.
constexpr int kStepsInBand = 200;
constexpr int kStepsInConic = 256;
constexpr double kWidestTurn = 0.5 * kRadiansPerDegree;
/// The least angle between the lens's ray and the surface.
constexpr double kLeastGrazing = 2 * kRadiansPerDegree;

void add_point(ProfiledMirror& mirror, double radius, double above_lens, double slope) {
  mirror.radii.push_back(radius);
  mirror.heights.push_back(mirror.heights.empty() ? 0 : above_lens - mirror.distance);
  mirror.slopes.push_back(slope);
}

/// Whether a surface can turn the lens's ray at angle `lens` towards `view`.
Result<> check_reflection(double lens, double view) {
  if (view < lens - 1e-9) {
    return fail(
        "not_convex",
        "the mirror would be hollow: where the lens looks {:.1f}° off its axis, the view is "
        "to be only {:.1f}° from straight down; ask for a wider view (--view-deg, --range) "
        "or use a narrower lens (--fov-deg)",
        lens / kRadiansPerDegree, view / kRadiansPerDegree);
  }
  if (!(lens + view < std::numbers::pi - 2 * kLeastGrazing)) {
    return fail("blocked_by_mirror",
                "the mirror would hide its own edge: the lens looks {:.1f}° off its axis there, so "
                "the view must stay within {:.1f}° of straight down; lower --view-deg or --top, or "
                "use a narrower lens (--fov-deg)",
                lens / kRadiansPerDegree,
                (std::numbers::pi - 2 * kLeastGrazing - lens) / kRadiansPerDegree);
  }
  return {};
}

/// The one with a rim of radius 1, which the lens sees at `lens` and which shows `view`.
Conic unit_conic(const MirrorBrief& brief, double lens, double view) {
  const double slope = std::tan((view - lens) / 2);
  const double rim = 1 / std::tan(lens);
  if (brief.family == kSphere) {
    const double radius = std::hypot(1, 1 / slope);
    return {rim + 1 / slope, radius, radius};
  }
  if (brief.constant_gain) {
    const double a = std::sqrt(rim * (rim - slope));
    return {0, a, a / std::sqrt(rim * slope)};
  }
  const double centre = (rim + 1 / std::tan(view)) / 2;
  const double a = (1 / std::sin(lens) - 1 / std::sin(view)) / 2;
  return {centre, a, std::sqrt(centre * centre - a * a)};
}

Result<> shape_conic(MirrorDesign& design, double rim_px) {
  const double lens = std::atan(rim_px / design.mirror.focal);
  const double view = *design.brief.view;
  // The closed forms divide by the slope, so a flat mirror must be refused too.
  if (Result<> possible = check_reflection(lens + 1e-4, view); !possible) return possible;

  const double side = design.brief.family == kSphere ? -1 : 1;
  const Conic model = unit_conic(design.brief, lens, view);
  const double rim = design.mirror.distance / (model.centre + side * model.a);
  const auto [centre, a, b] =
      design.conic.emplace(Conic{rim * model.centre, rim * model.a, rim * model.b});
  for (int i = 0; i <= kStepsInConic; ++i) {
    const double radius = rim * i / kStepsInConic;
    const double root = std::sqrt(b * b + side * radius * radius);
    add_point(design.mirror, radius, centre + side * a / b * root, a / b * radius / root);
  }
  return {};
}

/// The point of the section at which a band's quantity has a value.
Vec2 place_of(const Band& band, double value, double lens_height) {
  if (band.law == Law::kFloor) return {value, 0};
  if (band.law == Law::kWall) return {band.range, value};
  return Vec2{0, lens_height} + band.range * SectionRay{.view = value}.direction();
}

/// How fast the view turns with a band's quantity, at the end where it is slowest.
double slowest_turn(const Band& band, double height) {
  const auto turn_at = [&](double value) {
    const Vec2 sight = place_of(band, value, 0) - Vec2{0, height};
    return (band.law == Law::kFloor ? height : band.range) / dot(sight, sight);
  };
  return std::min(turn_at(band.from), turn_at(band.to));
}

/// A convex mirror turns the view at least as fast as the lens does, which limits each band's
/// width. Unless the brief says otherwise, all get the same share of their limit.
void share_image(MirrorDesign& design, double rim_px) {
  std::vector<double> edges{0};
  for (const Band& band : design.bands) {
    edges.push_back(edges.back() + (band.to - band.from) * slowest_turn(band, design.height));
  }
  if (design.brief.first_band) edges = {0, *design.brief.first_band, *design.brief.second_band, 1};
  for (std::size_t i = 0; i < design.bands.size(); ++i) {
    design.bands[i].inner_px = rim_px * (edges[i] / edges.back());
    design.bands[i].outer_px = rim_px * (edges[i + 1] / edges.back());
  }
}

std::vector<Band> bands_for(const MirrorDesign& design, ProfilePoint rim) {
  const MirrorBrief& brief = design.brief;
  const double range = *brief.range;
  if (brief.family == kHorizontal) return {{Law::kFloor, range, *brief.near, range}};

  Band last{brief.family == kAngular ? Law::kAngle : Law::kWall, range};
  const auto seen = [&](Vec2 from, double view) {
    return quantity_along({from, view}, last, design.lens_height());
  };
  last.to = brief.top ? *brief.top : seen({rim.radius, design.height + rim.height}, *brief.view);
  if (brief.family == kCombined) {
    return {{Law::kFloor, range, *brief.near, *brief.middle},
            {Law::kFloor, range, *brief.middle, range},
            last};
  }
  last.from = brief.bottom ? *brief.bottom
                           : seen({0, design.height}, std::atan2(*brief.near, design.height));
  return {last};
}

Result<> check_band(const Band& band) {
  if (band.law == Law::kWall && std::isinf(band.from)) {
    return fail("bad_view", "straight down there is no wall to see; raise --near");
  }
  if (band.to - band.from > 1e-3) return {};
  if (band.law == Law::kFloor) {
    return fail("bad_view",
                "the floor would be shown from {:g} m out to {:g} m; --near, any --middle and "
                "--range must rise in that order",
                band.from, band.to);
  }
  return fail(
      "bad_view",
      "the rim would look no higher than the rest of the mirror; raise --view-deg or --top, "
      "or lower what the tip shows");
}

/// How many pieces to cut a step into. A flat facet turns the view just as fast as the lens's ray
/// turns, so it must be short where the view turns fast, and where it turns much more slowly.
int pieces_of(double lens_turn, double view_turn) {
  const double flare = std::min(12.0, lens_turn / view_turn - 1);
  return 1 + static_cast<int>(std::max(view_turn / kWidestTurn, flare));
}

/// Follows the surface that reflects each ring of pixels onto its place, across one band.
class BandIntegrator {
 public:
  BandIntegrator(MirrorDesign& design, const Band& band)
      : design_(design), band_(band), first_index_(design.sensor.index_at(band.inner_px)) {}

  Result<> run() {
    ProfiledMirror& mirror = design_.mirror;
    if (mirror.radii.empty()) add_point(mirror, 0, 0, slope_at(0, mirror.distance));
    double above = mirror.distance + mirror.heights.back();
    double spread = band_.inner_px / mirror.focal;
    const double rings = design_.sensor.index_at(band_.outer_px) - first_index_;
    for (int i = 1; i <= kStepsInBand; ++i) {
      const double next =
          design_.sensor.radius_of(first_index_ + rings * i / kStepsInBand) / mirror.focal;
      const double turn = std::abs(view_at(next, above) - view_at(spread, above));
      for (int left = pieces_of(std::atan(next) - std::atan(spread), turn); left > 0; --left) {
        const double step = (next - spread) / left;
        above += runge_kutta(spread, above, step);
        spread += step;
        Result<> possible = check_reflection(std::atan(spread), view_at(spread, above));
        if (!possible) return possible;
        add_point(mirror, spread * above, above, slope_at(spread, above));
      }
    }
    return {};
  }

 private:
  // A point of the surface is given by `spread`, the tangent of the angle at which the lens sees
  // it, and its height `above` the lens.
  [[nodiscard]] double view_at(double spread, double above) const {
    const double rings = design_.sensor.index_at(spread * design_.mirror.focal) - first_index_;
    const double lens = design_.lens_height();
    const Vec2 target = place_of(band_, band_.from + rings * design_.resolution_in(band_), lens);
    return std::atan2(target.x - spread * above, lens + above - target.y);
  }

  [[nodiscard]] double slope_at(double spread, double above) const {
    return std::tan((view_at(spread, above) - std::atan(spread)) / 2);
  }

  [[nodiscard]] double runge_kutta(double spread, double above, double step) const {
    const auto rise = [&](double share, double before) {
      const double there = spread + share * step;
      const double height = above + share * before;
      const double slope = slope_at(there, height);
      return step * slope * height / (1 - there * slope);
    };
    const double first = rise(0, 0);
    const double second = rise(0.5, first);
    const double third = rise(0.5, second);
    return (first + 2 * second + 2 * third + rise(1, third)) / 6;
  }

  MirrorDesign& design_;
  const Band& band_;
  double first_index_;
};

}  // namespace

double quantity_along(const SectionRay& ray, const Band& band, double lens_height) {
  const Vec2 along = ray.direction();
  if (band.law == Law::kFloor) return ray.from.x - ray.from.y * along.x / along.y;
  if (band.law == Law::kWall) return ray.from.y + (band.range - ray.from.x) * along.y / along.x;
  const Vec2 start = ray.from - Vec2{0, lens_height};
  const double aside = cross(start, along);
  const Vec2 end =
      start + (std::sqrt(band.range * band.range - aside * aside) - dot(start, along)) * along;
  return std::atan2(end.x, -end.y);
}

Result<> shape_profile(MirrorDesign& design, ProfilePoint rim, double rim_px) {
  design.mirror = {design.mirror.focal, design.mirror.centre, design.mirror.distance};
  const MirrorFamily family = design.brief.family;
  if (family == kSphere || family == kHyperboloid) return shape_conic(design, rim_px);

  const double rim_distance = std::hypot(rim.radius, design.mirror.distance + rim.height);
  const double least_range = 1.5 * (family == kAngular ? rim_distance : rim.radius);
  if (*design.brief.range < least_range) {
    return fail("bad_view",
                "a range of {:g} m hardly clears the mirror; give --range {:.2g} or more",
                *design.brief.range, 1.2 * least_range);
  }
  design.bands = bands_for(design, rim);
  for (const Band& band : design.bands) {
    if (Result<> sound = check_band(band); !sound) return sound;
  }
  share_image(design, rim_px);
  for (const Band& band : design.bands) {
    if (Result<> followed = BandIntegrator(design, band).run(); !followed) return followed;
  }
  return {};
}

}  // namespace ocellus
