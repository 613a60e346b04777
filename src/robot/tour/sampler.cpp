#include "sampler.hpp"

#include <algorithm>
#include <array>

#include "likeness.hpp"
#include "ocellus/color/palette_fit.hpp"
#include "sights.hpp"

namespace ocellus::tour {
namespace {

constexpr int kBlocked = -3;
constexpr std::size_t kMostSampled = 200;
constexpr std::array<std::array<int, 2>, 4> kSides{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

double share_like(const Likeness& likeness, std::span<const Rgb> colors) {
  const auto count = std::ranges::count_if(colors, [&](Rgb c) { return likeness.matches(c); });
  return colors.empty() ? 0 : static_cast<double>(count) / static_cast<double>(colors.size());
}

}  // namespace

/// Cells just inside a face's outline, and just outside it.
struct Sampler::Stencil {
  Cells rim;
  Cells ring;
};

Sampler::Sampler(const Field& field, const Camera& camera, const Mask& hidden)
    : field_(field), scenery_(field, camera), step_(cell_step(camera.size)) {
  if (field.lines && has_layout(field)) lines_.emplace(*field.lines);
  rays_.reset({camera.size.width / step_, camera.size.height / step_});
  for (int y = 0; y < rays_.height(); ++y) {
    for (int x = 0; x < rays_.width(); ++x) {
      if (hidden(x * step_, y * step_) != 0) continue;
      rays_(x, y) = camera.ray({1.0 * x * step_, 1.0 * y * step_});
    }
  }
}

Rgb Sampler::color_at(Cell cell) const { return rgb_at(frame_, cell.x * step_, cell.y * step_); }

bool Sampler::shows(Cell cell) const {
  return rays_.size().contains(cell.x, cell.y) && rays_(cell.x, cell.y);
}

bool Sampler::is_within(Cell cell, int margin) const {
  return std::ranges::all_of(kSides, [&](const auto& side) {
    const int x = cell.x + margin * side[0];
    const int y = cell.y + margin * side[1];
    return !surfaces_.size().contains(x, y) || surfaces_(x, y) == surfaces_(cell.x, cell.y);
  });
}

// A robot that is nearer to a wall than it thinks must not take that for the floor.
bool Sampler::is_surely_floor(Cell cell) const {
  const Ray ray = rays_(cell.x, cell.y).value_or(Ray{});
  const Vec3 point = ray.at(-ray.origin.z / ray.direction.z);
  const Vec2 place{point.x, point.y};
  const double doubt = std::min(2 * fix_.position_error, 2 * ray.origin.z);
  const Vec2 further = fix_.pose.to_field((1 + doubt / norm(place)) * place);
  return scenery_.is_on_floor(fix_.pose.to_field(place), doubt / 2) &&
         scenery_.cast(scenery_.ray_to(further, 0)) == Scenery::kFloor;
}

void Sampler::foresee() {
  scenery_.look_from(fix_.pose, fix_.lean);
  surfaces_.reset(rays_.size());
  std::ranges::transform(rays_.values(), surfaces_.values().begin(),
                         [&](const auto& ray) { return ray ? scenery_.cast(*ray) : kBlocked; });
}

std::vector<Rgb> Sampler::colors_of(const Cells& cells, std::size_t most, Cell shift) const {
  // Even steps could fall in with the rows, and take one column only.
  constexpr double kGolden = 0.6180339887;
  const std::size_t count = std::min(cells.size(), most);
  std::vector<Rgb> colors;
  colors.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double spread = static_cast<double>(i) + std::fmod(kGolden * static_cast<double>(i), 1);
    const Cell cell =
        cells[count < most ? i : static_cast<std::size_t>(spread * cells.size() / count)];
    if (const Cell at{cell.x + shift.x, cell.y + shift.y}; shows(at))
      colors.push_back(color_at(at));
  }
  return colors;
}

// Nothing if the cells are not mostly of one colour. Those that are not are left out.
std::optional<Swatch> Sampler::swatch_of(int surface, const Cells& cells, Cell shift) const {
  constexpr double kLeastAlike = 0.6;
  Swatch swatch{.color = scenery_.color_of(surface),
                .cells = static_cast<int>(cells.size()),
                .pixels = colors_of(cells, kMostSampled, shift)};
  if (swatch.pixels.size() < kLeastCells / 2) return std::nullopt;
  if (surface >= 0) swatch.side = side_of(surface, scenery_.faces()[surface], fix_.pose.position);
  swatch.typical = median_color(swatch.pixels);
  const Likeness likeness(swatch.typical);
  if (share_like(likeness, swatch.pixels) < kLeastAlike) return std::nullopt;
  const auto keep_within = [&](float widest) {
    std::erase_if(swatch.pixels, [&](Rgb color) { return likeness.distance(color) > widest; });
  };
  keep_within(fix_.fits ? Likeness::kSamePaint : 1.5F * Likeness::kSamePatch);

  // Blur blends a surface's rim with its neighbours. The floor alone has more such pixels than a
  // small landmark has in all, so a table that had not met them would give them to that.
  Cells rim;
  std::ranges::copy_if(cells, std::back_inserter(rim),
                       [&](Cell cell) { return !is_within(cell, 2); });
  if (fix_.fits && rim.size() < cells.size() / 4) {
    std::ranges::copy(colors_of(rim, swatch.pixels.size() / 4, shift),
                      std::back_inserter(swatch.pixels));
    keep_within(2 * Likeness::kSamePaint);
  }
  return swatch;
}

Sampler::Stencil Sampler::stencil_of(int face, const Cells& cells) const {
  constexpr int kAcross = 3;
  Stencil stencil;
  for (const Cell cell : cells) {
    if (is_within(cell, 2)) continue;
    for (const auto& [dx, dy] : kSides) {
      const Cell past{cell.x + kAcross * dx, cell.y + kAcross * dy};
      if (!shows(past) || scenery_.color_of(surfaces_(past.x, past.y)) == scenery_.color_of(face) ||
          surfaces_(past.x - dx, past.y - dy) == face) {
        continue;
      }
      stencil.rim.push_back(cell);
      stencil.ring.push_back(past);
    }
  }
  return stencil;
}

// Slides a landmark's outline over the frame, as far as the pose is in doubt, to where it best
// parts one colour from others.
std::optional<Swatch> Sampler::search(int face, const Cells& cells) const {
  constexpr std::size_t kTried = 40;
  constexpr double kFarthest = 16;  // In cells. Further off, it might be something else.
  const Cell middle = cells[cells.size() / 2];
  const Ray ray = rays_(middle.x, middle.y).value_or(Ray{});
  const Camera& camera = scenery_.camera();
  const double range = norm(scenery_.faces()[face].middle() - fix_.pose.position);
  const auto cells_per_radian = [&](Vec3 way) {
    constexpr double kSmall = 0.01;
    const Vec2 here{1.0 * middle.x, 1.0 * middle.y};
    const auto there = camera.pixel(ray.at(range) + kSmall * range * way);
    return there ? (*there / step_ - here) / kSmall : Vec2{};
  };
  const Vec2 sideways = cells_per_radian({-ray.direction.y, ray.direction.x, 0});
  const Vec2 upward = cells_per_radian({0, 0, 1});
  const double bearing_error = std::hypot(fix_.heading_error, fix_.position_error / range);
  const double reach = 1 + 2 * bearing_error * norm(sideways);
  if (reach > kFarthest || norm(sideways) == 0 || norm(upward) == 0) return std::nullopt;

  const Stencil stencil = stencil_of(face, cells);
  const auto contrast = [&](Cell shift) {
    const std::vector<Rgb> rim = colors_of(stencil.rim, kTried, shift);
    if (rim.size() < kLeastCells / 2) return 0.0;
    const Likeness likeness(median_color(rim));
    return share_like(likeness, rim) - share_like(likeness, colors_of(stencil.ring, kTried, shift));
  };
  Cell best{};
  double best_score = contrast(best);
  const int across = static_cast<int>(reach);
  const int up = 1 + across / 5;
  for (int i = -across; i <= across && best_score < 0.9; ++i) {
    for (int j = -up; j <= up; ++j) {
      const Vec2 by = i * sideways / norm(sideways) + j * upward / norm(upward);
      const Cell shift{static_cast<int>(std::lround(by.x)), static_cast<int>(std::lround(by.y))};
      const double score = contrast(shift) - 0.1 * norm(by) / reach;
      if (score <= best_score) continue;
      best = shift;
      best_score = score;
    }
  }
  constexpr double kPlain = 0.55;
  const bool stands_out = best_score > kPlain;
  if (!stands_out && (!fix_.fits || across > 5)) return std::nullopt;
  std::optional<Swatch> swatch = swatch_of(face, cells, stands_out ? best : Cell{});
  if (swatch) swatch->stands_out = stands_out;
  return swatch;
}

std::vector<Swatch> Sampler::sample(const ImageView& frame, const Fix& fix) {
  frame_ = frame;
  fix_ = fix;
  foresee();
  const std::span<const Face> faces = scenery_.faces();
  std::vector<Cells> on_face(faces.size());
  Cells floor;
  Cells beyond;
  for (int y = 0; y < surfaces_.height(); ++y) {
    for (int x = 0; x < surfaces_.width(); ++x) {
      const int surface = surfaces_(x, y);
      if (surface == kBlocked || !is_within({x, y}, 1)) continue;
      if (surface >= 0) on_face[surface].push_back({x, y});
      if (surface == Scenery::kFloor && (fix.fits || is_surely_floor({x, y})))
        floor.push_back({x, y});
      if (surface == Scenery::kBeyond && is_within({x, y}, 4)) beyond.push_back({x, y});
    }
  }

  std::vector<Swatch> swatches;
  const auto keep = [&](std::optional<Swatch> swatch, bool stands_out) {
    if (!swatch) return;
    swatch->stands_out = swatch->stands_out || stands_out;
    swatches.push_back(*std::move(swatch));
  };
  // The floor needs no pose to speak of, if there is enough of it.
  const bool much_floor = floor.size() > surfaces_.values().size() / 30;
  if (much_floor) keep(swatch_of(Scenery::kFloor, floor), true);
  if (!swatches.empty() && (lines_ || !field_.movables.empty())) {
    const Rgb typical = swatches.front().typical;
    const LabelImage odd = unlike_floor(floor, typical);
    keep(lines_among(odd, typical), true);
    for (const Movable& ball : field_.movables) {
      if (ball.diameter) keep(ball_among(odd, ball, *ball.diameter / 2), true);
    }
  }
  for (int face = 0; face < std::ssize(faces); ++face) {
    const Cells& cells = on_face[face];
    if (std::ssize(cells) < kLeastCells / 2) continue;
    if (!faces[face].is_wall) {
      keep(search(face, cells), false);
    } else if (fix.fits && cells.size() > kMostSampled / 2) {
      keep(swatch_of(face, cells), true);
    }
  }
  if (fix.fits && !beyond.empty()) {
    swatches.push_back(
        {.cells = static_cast<int>(beyond.size()), .pixels = colors_of(beyond, kMostSampled)});
  }
  return swatches;
}

}  // namespace ocellus::tour
