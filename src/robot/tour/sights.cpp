#include "sights.hpp"

#include <algorithm>
#include <array>

#include "ocellus/vision/line_map.hpp"

namespace ocellus::tour {
namespace {

constexpr double kGoodCells = 80;
constexpr std::size_t kMostOfAKind = 24;

/// Foresees how large things will be for a robot that stands somewhere and faces them.
class Preview {
 public:
  Preview(const Field& field, const Camera& camera, const Mask& hidden, const Roadmap& roadmap)
      : scenery_(field, camera), hidden_(hidden), roadmap_(roadmap) {}

  [[nodiscard]] const Scenery& scenery() const { return scenery_; }

  /// Fills in the cells of a parallelogram, given by half of each side, that is part of `surface`.
  void measure(Sight& sight, int surface, double height, Vec3 first, Vec3 second) {
    for (const Vec2 eye : roadmap_.places()) {
      const bool its_side = sight.side < 0 ||  //
                            side_of(surface, scenery_.faces()[surface], eye) == sight.side;
      scenery_.look_from({eye, angle_of(sight.place - eye) - scenery_.gaze()});
      const Vec3 middle{sight.place.x, sight.place.y, height};
      sight.cells.push_back(its_side ? cells_of(surface, middle, first, second) : 0);
    }
  }

 private:
  [[nodiscard]] std::optional<Vec2> pixel_on(int surface, Vec3 point) const {
    const Vec2 place{point.x, point.y};
    if (scenery_.cast(scenery_.ray_to(place, point.z)) != surface) return std::nullopt;
    const std::optional<Vec2> pixel = scenery_.pixel_of(place, point.z);
    const bool shows =
        pixel && hidden_(static_cast<int>(pixel->x), static_cast<int>(pixel->y)) == 0;
    return shows ? pixel : std::nullopt;
  }

  // Those of its blurred rim do not count. Nor does a view that cuts it off.
  [[nodiscard]] double cells_of(int surface, Vec3 middle, Vec3 first, Vec3 second) const {
    constexpr double kWithin = 0.8;
    std::array<Vec2, 2> sides;
    for (int i = 0; i < 2; ++i) {
      const Vec3 half = kWithin * (i == 0 ? first : second);
      const std::optional<Vec2> from = pixel_on(surface, middle - half);
      const std::optional<Vec2> to = from ? pixel_on(surface, middle + half) : std::nullopt;
      if (!from || !to) return 0;
      sides[i] = (*to - *from) / (kWithin * cell_step(hidden_.size()));
    }
    const double length = std::max(norm(sides[0]), norm(sides[1]));
    const double breadth = std::abs(cross(sides[0], sides[1])) / length;
    const double rim = surface == Scenery::kFloor ? 0.5 : 2;
    return breadth > rim + 1 ? (length - rim) * (breadth - rim) : 0;
  }

  Scenery scenery_;
  const Mask& hidden_;
  const Roadmap& roadmap_;
};

Vec3 flat(Vec2 v) { return {v.x, v.y, 0}; }

void add_faces(Preview& preview, std::vector<Sight>& sights) {
  const std::span<const Face> faces = preview.scenery().faces();
  for (int index = 0; index < std::ssize(faces); ++index) {
    const Face& face = faces[index];
    const double height = face.top - face.bottom;
    if (height == 0) continue;
    Sight sight{.color = face.color, .place = face.middle(), .width = face.width()};
    sight.area = sight.width * height;
    const auto add = [&](Vec2 half, double bottom, double top) {
      preview.measure(sights.emplace_back(sight), index, (bottom + top) / 2, flat(half),
                      {0, 0, (top - bottom) / 2});
    };
    if (face.is_wall) {
      // The foot of a high wall is all that need show.
      const double top = std::min(height, preview.scenery().camera().mounting.position.z);
      sight.kind = Sight::Kind::kAnyOne;
      for (const double share : {0.2, 0.5, 0.8}) {
        sight.place = face.from + share * (face.to - face.from);
        add(top * (face.to - face.from) / face.width(), 0, top);
      }
      continue;
    }
    for (const Face& other : faces) {
      if (other.color != face.color && other.object == face.object && !other.is_wall) {
        sight.companions.push_back(other.color);
      }
    }
    for (sight.side = 2 * index; sight.side < 2 * index + 2; ++sight.side) {
      add((face.to - face.from) / 2, face.bottom, face.top);
    }
  }
}

void add_lines(const Lines& lines, Preview& preview, std::vector<Sight>& sights) {
  const LineMap map(lines);
  const double width = lines.width.value_or(norm(map.corner()) / 70);
  const std::size_t count = std::min(map.pieces().size(), kMostOfAKind);
  for (std::size_t i = 0; i < count; ++i) {
    const LineMap::Piece& piece = map.pieces()[i];
    const double half = std::min(piece.half_length, 6 * width);
    sights.push_back(
        {Sight::Kind::kAnyOne, lines.color, -1, piece.middle, 2 * half, 2 * half * width});
    preview.measure(sights.back(), Scenery::kFloor, 0, flat(half * piece.along),
                    flat(width / 2 * left_of(piece.along)));
  }
}

void add_hideouts(const Movable& ball, double diameter, const Roadmap& roadmap, Preview& preview,
                  std::vector<Sight>& sights) {
  const std::span<const Vec2> places = roadmap.places();
  if (places.empty()) return;
  // Each spot is as far as can be from those before it.
  std::vector<double> gaps(places.size(), 1e9);
  for (std::size_t i = 0; i < kMostOfAKind; ++i) {
    const Vec2 spot = places[std::ranges::max_element(gaps) - gaps.begin()];
    for (std::size_t j = 0; j < places.size(); ++j) {
      gaps[j] = std::min(gaps[j], norm(places[j] - spot));
    }
    sights.push_back({Sight::Kind::kHideout, ball.color, -1, spot, diameter, diameter * diameter});
    preview.measure(sights.back(), Scenery::kFloor, 0, {diameter / 2, 0, 0}, {0, diameter / 2, 0});
  }
}

}  // namespace

int cell_step(Size frame) {
  constexpr double kMostCells = 80'000;
  return static_cast<int>(std::ceil(std::sqrt(frame.width * frame.height / kMostCells)));
}

std::vector<Sight> list_sights(const Field& field, const Camera& camera, const Mask& hidden,
                               const Roadmap& roadmap) {
  Preview preview(field, camera, hidden, roadmap);
  std::vector<Sight> sights;
  add_faces(preview, sights);
  if (field.lines && has_layout(field)) add_lines(*field.lines, preview, sights);
  for (const Movable& ball : field.movables) {
    if (ball.diameter) add_hideouts(ball, *ball.diameter, roadmap, preview, sights);
  }
  for (Sight& sight : sights) {
    const double most = sight.cells.empty() ? 0 : std::ranges::max(sight.cells);
    const double good = sight.kind == Sight::Kind::kHideout ? kLeastCells : kGoodCells;
    sight.wanted_cells = std::min(good, most / 3);
  }
  std::erase_if(sights, [](const Sight& sight) { return sight.wanted_cells < kLeastCells / 2.0; });
  return sights;
}

}  // namespace ocellus::tour
