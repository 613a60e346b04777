#include "venues.hpp"

#include <algorithm>
#include <array>

#include "../draw.hpp"
#include "../props.hpp"
#include "ocellus/sim/render.hpp"

namespace ocellus::sim {
namespace {

constexpr Size kPublishedSize{208, 160};
constexpr double kPublishedView = 56.9 * kDegree;
constexpr Label kFloor = 1;
constexpr Label kWalls = 2;

// With the green floor and the white walls, about as far apart as twelve everyday colours can be.
constexpr auto kWords =
    std::to_array<std::string_view>({"red", "yellow", "blue", "pink", "purple", "turquoise", "lime",
                                     "black", "brown", "light blue"});

LineSegment draw_footprint(Layout layout, Vec2 corner, Chance& chance) {
  const double half = chance.uniform(0.1, 0.8) / 2;
  if (layout == Layout::kCorridor) {
    const Vec2 middle{chance.within(corner.x - half), chance.happens(0.5) ? corner.y : -corner.y};
    return {middle - Vec2{half, 0}, middle + Vec2{half, 0}};
  }
  const Vec2 reach = half * chance.direction();
  const Vec2 middle = chance.in_box(corner - Vec2{std::abs(reach.x), std::abs(reach.y)});
  return {middle - reach, middle + reach};
}

Field draw_field(Layout layout, Chance& chance) {
  const bool is_lab = layout == Layout::kLab;
  const Vec2 size = is_lab ? Vec2{6, 4} : Vec2{10, 2};
  Field field{.colors = {{"floor", "green"}, {"wall", "white"}},
              .floor = {kFloor, size},
              .walls = Walls{kWalls, is_lab ? chance.uniform(0.1, 0.3) : 1.0}};
  std::array words = kWords;
  chance.shuffle(std::span<std::string_view>(words));
  const int colors = chance.count(6, 10);
  int two_colored = chance.count(1, 3);
  for (int next = 0; next < colors;) {
    const LineSegment foot = draw_footprint(layout, size / 2, chance);
    const auto crowds = [&](const Landmark& other) {
      return gap_between(foot, {other.from, other.to}) < 0.15;
    };
    if (std::ranges::any_of(field.landmarks, crowds)) continue;
    const int parts = two_colored-- > 0 ? 2 : 1;
    const double height = parts == 2 ? chance.uniform(0.1, 0.2) : chance.uniform(0.15, 0.45);
    double bottom = is_lab ? 0 : chance.uniform(0.1, 0.3);
    for (int part = 0; part < parts; ++part, bottom += height) {
      const std::string word(words[next++]);
      field.colors.push_back({word, word});
      field.landmarks.push_back({word, static_cast<Label>(field.colors.size()), foot.from, foot.to,
                                 bottom, bottom + height});
    }
  }
  return field;
}

ocellus::Vec3 exact(Vec3 v) { return {v.x, v.y, v.z}; }
Vec3 in_floats(ocellus::Vec3 v) { return above({v.x, v.y}, v.z); }

Camera draw_published_camera(Size size, double robot_radius, Chance& chance) {
  const Mat3 axes = rotation(
      {chance.within(2 * kDegree), chance.uniform(4, 12) * kDegree, chance.within(2 * kDegree)});
  return {.size = size,
          .centre = Vec2{size.width - 1.0, size.height - 1.0} / 2 + chance.in_box({2, 2}),
          .optics = Lens{size.width / 2.0 / std::tan(kPublishedView / 2)},
          .position = above({0.8 * robot_radius, 0}, chance.uniform(0.25, 0.4)),
          .axis = in_floats(axes.x),
          .right = in_floats(-1 * axes.y),
          .down = in_floats(-1 * axes.z)};
}

/// What a chessboard and a ruler would make of the camera.
CameraSetup as_measured(const World& world, Chance& chance) {
  const Camera& camera = world.camera;
  const auto within = [&](double limit) {
    return ocellus::Vec3{chance.within(limit), chance.within(limit), chance.within(limit)};
  };
  const double focal = std::get<Lens>(camera.optics).focal_px * (1 + chance.within(0.005));
  const Vec2 centre = camera.centre + chance.in_box({0.5, 0.5});
  const Mounting mounting{exact(camera.position) + within(0.003),
                          rotation(within(0.3 * kDegree)) *
                              Mat3{exact(camera.right), exact(camera.down), exact(camera.axis)}};
  return {.view = View::kForward,
          .size = camera.size,
          .hidden = render(world, {}).truth.hidden,
          .optics = Pinhole{{focal, focal, centre}},
          .optics_origin = OpticsOrigin::kBoard,
          .placement = Placement{mounting, 0.4, 0, 0.002}};
}

}  // namespace

double gap_between(const LineSegment& a, const LineSegment& b) {
  const auto parts = [](const LineSegment& line, const LineSegment& ends) {
    const Vec2 along = line.to - line.from;
    return cross(along, ends.from - line.from) * cross(along, ends.to - line.from) < 0;
  };
  if (parts(a, b) && parts(b, a)) return 0;
  return std::min(
      {distance_to(a, b.from), distance_to(a, b.to), distance_to(b, a.from), distance_to(b, a.to)});
}

Vec2 draw_free_place(const World& world, Chance& chance) {
  const double room = 1.6 * world.robot_radius;
  for (;;) {
    const Vec2 place = chance.in_box(floor_corner(world) - Vec2{room, room});
    const auto crowds = [&](const Landmark& landmark) {
      return distance_to({landmark.from, landmark.to}, place) < room;
    };
    if (std::ranges::none_of(world.field.landmarks, crowds)) return place;
  }
}

Venue draw_venue(Layout layout, const TrialOptions& options, Chance& chance) {
  const Field field = draw_field(layout, chance);
  const Size size = options.size.value_or(kPublishedSize);
  Venue venue{draw_world(field, View::kForward, size, options.seed)};
  World& world = venue.world;
  world.camera = draw_published_camera(size, world.robot_radius, chance);
  venue.profile = {field, as_measured(world, chance)};

  venue.physique =
      draw_physique(static_cast<Wheels>(chance.below(3)), world.robot_radius, options.seed);
  // Odometry is off by 10% on top of the usual slip.
  ByDirection& speed = venue.physique.slip.speed;
  speed.mean *= 0.9;
  for (Vec2& harmonic : speed.harmonics) harmonic = 0.9 * harmonic;

  venue.start = {draw_free_place(world, chance), chance.within(kPi)};
  venue.told_start = {venue.start.position + chance.in_box({0.1, 0.1}),
                      venue.start.heading + chance.within(10 * kDegree)};
  return venue;
}

}  // namespace ocellus::sim
