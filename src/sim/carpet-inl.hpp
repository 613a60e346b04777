// What rays see of the carpet.

#if defined(OCELLUS_SIM_CARPET_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_SIM_CARPET_INL
#undef OCELLUS_SIM_CARPET_INL
#else
#define OCELLUS_SIM_CARPET_INL
#endif

#include "carpet.hpp"
#include "shapes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::sim::HWY_NAMESPACE {

/// Interpolates the lattice. Loading whole colours, lane by lane, beats twelve gathers.
inline Colors light_at(const Carpet& carpet, const Vec3s& point) {
  const Vec3s cells = (1 / carpet.cell) * (point + carpet.corner);
  const int width = carpet.light.width();
  std::array<std::int32_t, kLanes> index;
  Columns<kLanes> share;
  store(floor(cells.y) * static_cast<float>(width) + floor(cells.x), index.data());
  store({cells.x - floor(cells.x), cells.y - floor(cells.y), 0}, share, 0);

  const hn::CappedTag<float, 4> d;
  std::array<float, 4 * kLanes> mixed;
  for (int i = 0; i < kLanes; ++i) {
    const auto* const near = carpet.light.row(0) + index[i];
    const auto* const far = near + width;
    for (std::size_t c = 0; c < 4; c += hn::Lanes(d)) {
      const auto left = hn::LoadU(d, &near[0][c]);
      const auto far_left = hn::LoadU(d, &far[0][c]);
      const auto first = left + hn::Set(d, share.x[i]) * (hn::LoadU(d, &near[1][c]) - left);
      const auto second = far_left + hn::Set(d, share.x[i]) * (hn::LoadU(d, &far[1][c]) - far_left);
      hn::StoreU(first + hn::Set(d, share.y[i]) * (second - first), d, &mixed[4 * i + c]);
    }
  }
  Colors light = Color{};
  Floats padding = 0;
  hn::LoadInterleaved4(FloatTag(), mixed.data(), light.x.v, light.y.v, light.z.v, padding.v);
  return light;
}

struct LineCover {
  Floats share;  ///< Of the pixel.
  Bools centre;
};

inline LineCover cover_of_lines(const Carpet& carpet, float half_width, const Vec3s& point,
                                const Vec3s& direction, Floats pixel_width, Bools wanted) {
  const Vec3s blocks = (1 / carpet.block()) * (point + carpet.corner);
  const Vec3s block =
      carpet.block() * Vec3s{floor(blocks.x) + 0.5F, floor(blocks.y) + 0.5F, 0} - carpet.corner;
  const float left = least(select(wanted, block.x, kMiss));
  const float right = most(select(wanted, block.x, -kMiss));
  const float near = least(select(wanted, block.y, kMiss));
  const float far = most(select(wanted, block.y, -kMiss));

  LineCover cover{0, Floats(0) > 0};
  for (int first = 0; first < std::ssize(carpet.lines); first += kLanes) {
    const Vec3s low = load(carpet.line_bounds[first / kMostLanes].low, first % kMostLanes);
    const Vec3s high = load(carpet.line_bounds[first / kMostLanes].high, first % kMostLanes);
    std::array<std::int32_t, kLanes> found;
    const int count = list_lanes(
        (low.x <= right) & (high.x >= left) & (low.y <= far) & (high.y >= near) & (low.z <= 0),
        first, found.data());
    for (int i = 0; i < count; ++i) {
      const LineSegment& line = carpet.lines[found[i]];
      const Vec3 start = above(line.from, 0);
      const Vec3 along = above(line.to - line.from, 0);
      const Vec3s to_block = away_from(start, along, block);
      const Bools drawn =
          wanted & (dot(to_block, to_block) < carpet.line_reach * carpet.line_reach);
      if (!any(drawn)) continue;

      const Vec3s away = away_from(start, along, point);
      const Floats distance = sqrt(dot(away, away));
      // At a glancing angle a pixel stretches along the line of sight.
      const Floats slant = (along.x * direction.y - along.y * direction.x) / direction.z;
      const Floats reach = 0.5F * pixel_width * sqrt(1 + slant * slant * (1 / dot(along, along)));
      const Floats overlap = min(distance + reach, half_width) - max(distance - reach, -half_width);
      const Floats share = overlap / (2 * reach);
      cover.share = select(drawn & (share > cover.share), share, cover.share);
      cover.centre = cover.centre | (drawn & (distance < half_width));
    }
  }
  return cover;
}

struct Spots {
  Colors light;  ///< What they send to the camera.
  Floats label;
};

/// The floor where the `wanted` rays land, seen by pixels that are `pixel_width` metres wide there.
/// Lines thinner than that fade, as they do in a camera.
inline Spots look_at_carpet(const Carpet& carpet, const World& world, const Vec3s& landing,
                            const Vec3s& direction, Floats pixel_width, Bools wanted) {
  const Vec3s point = level(select(wanted, landing, Vec3{}));
  // Tufts average out where a pixel covers many of them.
  const float tuft = 0.03F * static_cast<float>(world.robot_radius);
  const Floats grain = cell_noise(floor(point.x / tuft), floor(point.y / tuft), 1) - 0.5F;
  const Floats contrast = 2 * world.carpet_grain * min(1, tuft / pixel_width);
  Floats label = world.field.floor.color;
  Colors paint = (1 + contrast * grain) * world.paints[world.field.floor.color];

  if (const auto& lines = world.field.lines) {
    const LineCover cover = cover_of_lines(carpet, static_cast<float>(*lines->width / 2), point,
                                           direction, pixel_width, wanted);
    paint = mix(paint, world.paints[lines->color], cover.share);
    label = select(cover.centre, lines->color, label);
  }
  return {paint * light_at(carpet, point), label};
}

}  // namespace ocellus::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
