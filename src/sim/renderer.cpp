#include "renderer.hpp"

#include <algorithm>
#include <cstring>

#include "trace.hpp"

namespace ocellus::sim {
namespace {

/// Whether each of a tile's pixels in row `y` shows another surface than one of its neighbours.
std::array<std::uint8_t, kTileSide> edges_in_row(const Plane<std::int32_t>& surfaces, int width,
                                                 const Box& box, int y) {
  const std::int32_t* const row = &surfaces(box.left, y);
  const std::int32_t* const up = &surfaces(box.left, std::max(y - 1, 0));
  const std::int32_t* const down = &surfaces(box.left, std::min(y + 1, surfaces.height() - 1));
  const int last = box.right - box.left;
  std::array<std::uint8_t, kTileSide> edges{};
  for (int i = 0; i < kTileSide; ++i) edges[i] = (row[i] != up[i]) | (row[i] != down[i]);
  for (int i = box.left == 0 ? 0 : -1; i < last + (box.right + 1 < width ? 1 : 0); ++i) {
    if (row[i] != row[i + 1]) edges[std::max(i, 0)] = edges[std::min(i + 1, last)] = 1;
  }
  return edges;
}

}  // namespace

Rendering Renderer::render(const World& world, const Moment& moment, const Sensor& sensor,
                           float lift, Executor& executor) {
  if (!projection_ || projection_->camera() != world.camera) mount(world.camera, executor);
  stage_.set(world, moment, lift);
  Truth truth{Plane<Label>(light_.size), Mask(light_.size)};
  const auto count = static_cast<int>(rows_.size());
  executor.for_each(count, [&](int j) {
    for (Patch& patch : rows_[j]) trace_centres(patch, truth);
  });
  executor.for_each(count, [&](int j) {
    Bundle bundle;
    for (Patch& patch : rows_[j]) smooth_edges(patch, bundle);
  });
  truth.objects = objects_shown();
  return {develop(light_, sensor, moment, executor), std::move(truth)};
}

void Renderer::mount(const Camera& camera, Executor& executor) {
  projection_.emplace(camera);
  light_.size = camera.size;
  surfaces_.reset({padded(camera.size.width), camera.size.height});
  for (Plane<float>& plane : light_.planes) plane.reset(surfaces_.size());
  rows_.assign(padded(camera.size.height) / kTileSide, {});
  executor.for_each(static_cast<int>(rows_.size()), [&](int j) {
    rows_[j].reserve(surfaces_.width() / kTileSide);
    for (int left = 0; left < camera.size.width; left += kTileSide) {
      rows_[j].push_back({Tile(*projection_, left, j * kTileSide)});
    }
  });
}

void Renderer::trace_centres(Patch& patch, Truth& truth) {
  const Tile& tile = patch.tile;
  find_solids(stage_, tile.beam(), patch.solids);
  Samples samples;
  trace(stage_, tile.centres(), patch.solids, tile.pixel_angle(), samples);

  const auto own = static_cast<int>(stage_.world->body.size());
  std::array<Label, Bundle::kMost> labels;
  std::array<std::uint8_t, Bundle::kMost> hidden;
  for (int i = 0; i < tile.centres().count; ++i) {
    const int surface = samples.surface[i];
    labels[i] = static_cast<Label>(samples.label[i]);
    hidden[i] = (surface == kRimSurface) | ((surface >= 0) & (surface < own));
  }
  const Box& box = tile.box();
  for (int y = box.top; y <= box.bottom; ++y) {
    const auto copy_row = [&](const auto& from, auto& to) {
      const auto* const row = &from[(y - box.top) * kTileSide];
      if (box.left + kTileSide <= to.width()) {
        std::memcpy(&to(box.left, y), row, kTileSide * sizeof *row);  // A fixed size needs no call.
      } else {
        std::copy_n(row, to.width() - box.left, &to(box.left, y));
      }
    };
    copy_row(samples.light.x, light_.planes[0]);
    copy_row(samples.light.y, light_.planes[1]);
    copy_row(samples.light.z, light_.planes[2]);
    copy_row(samples.surface, surfaces_);
    copy_row(labels, truth.labels);
    copy_row(hidden, truth.hidden);
  }
}

// Pixels on the edge of a solid get three more rays, so that they mix its colour with what is
// behind it.
void Renderer::smooth_edges(Patch& patch, Bundle& bundle) {
  constexpr int kRays = std::tuple_size_v<Tile::EdgeSights>;
  Tile& tile = patch.tile;
  std::array<std::array<int, 2>, Bundle::kMost / kRays> pixels;
  const auto trace_and_mix = [&] {
    Samples samples;
    trace(stage_, bundle, patch.solids, tile.pixel_angle(), samples);
    auto& [red, green, blue] = light_.planes;
    for (int i = 0; i < bundle.count; i += kRays) {
      const auto [x, y] = pixels[i / kRays];
      Color sum{red(x, y), green(x, y), blue(x, y)};
      for (int k = 0; k < kRays; ++k) sum += samples.light[i + k];
      red(x, y) = sum.x / (kRays + 1);
      green(x, y) = sum.y / (kRays + 1);
      blue(x, y) = sum.z / (kRays + 1);
    }
    bundle.count = 0;
  };
  const Box& box = tile.box();
  for (int y = box.top; y <= box.bottom; ++y) {
    const auto edges = edges_in_row(surfaces_, light_.size.width, box, y);
    if (edges == decltype(edges){}) continue;
    for (int x = box.left; x <= box.right; ++x) {
      if (edges[x - box.left] == 0) continue;
      if (bundle.count + kRays > Bundle::kMost) trace_and_mix();
      pixels[bundle.count / kRays] = {x, y};
      for (const Sight& sight : tile.around(*projection_, x, y)) bundle.add(sight);
    }
  }
  if (bundle.count > 0) trace_and_mix();
}

std::vector<TrueObject> Renderer::objects_shown() const {
  std::vector<TrueObject> objects;
  objects.reserve(stage_.object_names.size());
  for (const std::string& name : stage_.object_names) objects.push_back({name});
  const auto object_of = [&](int surface) {
    return surface < 0 ? kNoObject : stage_.solids[surface].object;
  };
  for (const std::vector<Patch>& row : rows_) {
    for (const auto& [tile, solids] : row) {
      if (std::ranges::all_of(solids, [](int object) { return object == kNoObject; }, object_of))
        continue;
      for (int y = tile.box().top; y <= tile.box().bottom; ++y) {
        for (int x = tile.box().left; x <= tile.box().right; ++x) {
          if (object_of(surfaces_(x, y)) == kNoObject) continue;
          TrueObject& object = objects[object_of(surfaces_(x, y))];
          object.pixel = object.pixel + Vec2{static_cast<double>(x), static_cast<double>(y)};
          ++object.area;
        }
      }
    }
  }
  std::erase_if(objects, [](const TrueObject& object) { return object.area == 0; });
  for (TrueObject& object : objects) object.pixel = object.pixel / object.area;
  return objects;
}

Rendering render(const World& world, const Moment& moment, Executor& executor) {
  return Renderer().render(world, moment, world.sensor, 0, executor);
}

}  // namespace ocellus::sim
