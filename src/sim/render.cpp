#include "ocellus/sim/render.hpp"

#include <algorithm>
#include <array>

#include "hall.hpp"
#include "projection.hpp"
#include "sensor.hpp"
#include "stage.hpp"

namespace ocellus::sim {
namespace {

constexpr int kTileSide = 16;
constexpr int kRimSurface = -3;

/// A square of pixels, and the few solids that it can show.
struct Tile {
  Box box;
  float pixel_angle = 0;
  std::vector<int> solids;
};

/// What the centre of a pixel shows.
struct Identity {
  int surface = 0;
  int object = kNoObject;
};

class Renderer {
 public:
  Renderer(const World& world, const Moment& moment)
      : world_(world),
        stage_(world, moment),
        projection_(world.camera, world.view == View::kOverhead ? Pose{} : moment.robot),
        light_(world.camera.size),
        identities_(world.camera.size),
        truth_{Plane<Label>(world.camera.size), Mask(world.camera.size)} {}

  const Plane<Color>& trace(Executor& executor) {
    const auto tiles_along = [](int pixels) { return (pixels + kTileSide - 1) / kTileSide; };
    const int count = tiles_along(light_.height());
    std::vector<std::vector<Tile>> rows(count);
    executor.for_each(count, [&](int j) {
      for (int i = 0; i < tiles_along(light_.width()); ++i) {
        trace_centres(rows[j].emplace_back(tile_at(i, j)));
      }
    });
    executor.for_each(count, [&](int j) {
      for (const Tile& tile : rows[j]) smooth_edges(tile);
    });
    return light_;
  }

  Truth take_truth() {
    std::vector<TrueObject>& objects = truth_.objects;
    for (const std::string& name : stage_.object_names()) objects.push_back({name});
    for (int y = 0; y < identities_.height(); ++y) {
      for (int x = 0; x < identities_.width(); ++x) {
        if (identities_(x, y).object == kNoObject) continue;
        TrueObject& object = objects[identities_(x, y).object];
        object.pixel = object.pixel + Vec2{static_cast<double>(x), static_cast<double>(y)};
        ++object.area;
      }
    }
    std::erase_if(objects, [](const TrueObject& object) { return object.area == 0; });
    for (TrueObject& object : objects) object.pixel = object.pixel / object.area;
    return std::move(truth_);
  }

 private:
  [[nodiscard]] Tile tile_at(int i, int j) const {
    const Box box{i * kTileSide, j * kTileSide, std::min((i + 1) * kTileSide, light_.width()) - 1,
                  std::min((j + 1) * kTileSide, light_.height()) - 1};
    constexpr float kHalf = kTileSide / 2.0F;
    const float x = static_cast<float>(box.left) + kHalf - 0.5F;
    const float y = static_cast<float>(box.top) + kHalf - 0.5F;
    Beam beam{projection_.ray(x, y)};
    for (const float dy : {-kHalf, 0.0F, kHalf}) {
      for (const float dx : {-kHalf, 0.0F, kHalf}) {
        // A chord is a little shorter than its angle, and nine rays may miss the widest one.
        const Ray ray = projection_.ray(x + dx, y + dy);
        beam.angle = std::max(beam.angle, 1.1F * norm(ray.direction - beam.middle.direction));
        beam.slack = std::max(beam.slack, 1.1F * norm(ray.origin - beam.middle.origin));
      }
    }
    return {box, beam.angle / (1.5F * kHalf), stage_.solids_in(beam)};
  }

  [[nodiscard]] Sample sample(const Tile& tile, float x, float y) const {
    const float beyond = projection_.beyond_rim(x, y);
    if (beyond < 0) return stage_.trace(projection_.ray(x, y), tile.solids, tile.pixel_angle);

    const auto& mirror = std::get<Mirror>(world_.camera.optics);
    if (beyond < 0.015 * mirror.rim_px) {
      return {.light = 0.3F * world_.lighting.ambient, .surface = kRimSurface, .hidden = true};
    }
    const Color light = mirror.backing ? *mirror.backing * world_.lighting.ambient
                                       : hall_light(world_, projection_.ray_past_mirror(x, y));
    return {.light = light, .surface = kRimSurface, .hidden = true};
  }

  void trace_centres(const Tile& tile) {
    for (int y = tile.box.top; y <= tile.box.bottom; ++y) {
      for (int x = tile.box.left; x <= tile.box.right; ++x) {
        const Sample centre = sample(tile, static_cast<float>(x), static_cast<float>(y));
        light_(x, y) = centre.light;
        identities_(x, y) = {centre.surface, centre.object};
        truth_.labels(x, y) = centre.label;
        truth_.hidden(x, y) = centre.hidden ? 1 : 0;
      }
    }
  }

  [[nodiscard]] bool is_on_edge(int x, int y) const {
    const auto differs = [&](int i, int j) {
      return identities_.size().contains(i, j) &&
             identities_(i, j).surface != identities_(x, y).surface;
    };
    return differs(x - 1, y) || differs(x + 1, y) || differs(x, y - 1) || differs(x, y + 1);
  }

  /// Pixels on the edge of a solid get three more rays, so that they mix its colour with what is
  /// behind it.
  void smooth_edges(const Tile& tile) {
    constexpr std::array<std::array<float, 2>, 3> kOffsets{
        {{-0.38F, -0.12F}, {0.28F, -0.28F}, {0.1F, 0.4F}}};
    for (int y = tile.box.top; y <= tile.box.bottom; ++y) {
      for (int x = tile.box.left; x <= tile.box.right; ++x) {
        if (!is_on_edge(x, y)) continue;
        Color sum = light_(x, y);
        for (const auto& [dx, dy] : kOffsets) {
          sum += sample(tile, static_cast<float>(x) + dx, static_cast<float>(y) + dy).light;
        }
        light_(x, y) = 0.25F * sum;
      }
    }
  }

  const World& world_;
  Stage stage_;
  Projection projection_;
  Plane<Color> light_;
  Plane<Identity> identities_;
  Truth truth_;
};

}  // namespace

Rendering render(const World& world, const Moment& moment, Executor& executor) {
  Renderer renderer(world, moment);
  RgbImage frame = develop(renderer.trace(executor), world.sensor, moment, executor);
  return {std::move(frame), renderer.take_truth()};
}

}  // namespace ocellus::sim
