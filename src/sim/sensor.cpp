#include "sensor.hpp"

#include <algorithm>

#include "chance.hpp"
#include "targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sensor.cpp"
#include <hwy/foreach_target.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::sim::HWY_NAMESPACE {
namespace {

/// Blurs row `y` from top to bottom. The image's edge is repeated, and so are the ends of `row`.
void blur_down(const Plane<float>& light, int width, int y, std::span<const float> weights,
               std::vector<float>& row) {
  const int reach = static_cast<int>(weights.size()) / 2;
  row.resize(light.width() + 2 * reach);
  for (int x = 0; x < width; x += kLanes) {
    Floats sum = 0;
    for (int k = -reach; k <= reach; ++k) {
      sum = sum + weights[k + reach] * load(&light(x, std::clamp(y + k, 0, light.height() - 1)));
    }
    store(sum, &row[x + reach]);
  }
  std::fill_n(row.begin(), reach, row[reach]);
  std::fill_n(row.begin() + reach + width, reach, row[reach + width - 1]);
}

Floats blurred_across(const float* row, std::span<const float> weights) {
  Floats sum = 0;
  for (const float weight : weights) sum = sum + weight * load(row++);
  return sum;
}

/// From light to grey levels, with clipping.
Floats toned(const Recipe& recipe, Floats light) {
  return look_up(recipe.tones.data(), Recipe::kToneSteps * sqrt(clamp(light, 0, 1)));
}

auto bytes_of(Floats level) {
  // Half a level is added, so that cutting off the fraction rounds.
  return hn::DemoteTo(hn::Rebind<std::uint8_t, FloatTag>(), truncated(clamp(level + 0.5F, 0, 255)));
}

void develop_rows(const Recipe& recipe, int top, int bottom, RgbImage& frame) {
  const auto& [light, sensor, moment, weights, tones, normals] = recipe;
  const int width = frame.width();
  const Vec3 middle = above({width / 2.0, frame.height() / 2.0}, 0);
  const float loss = sensor.vignetting / dot(middle, middle);
  std::array<std::vector<float>, 3> rows;
  std::vector<Rgb> pixels(padded(width));
  std::vector<Columns<kLanes>> noise(padded(width) / kLanes);

  for (int y = top; y < bottom; ++y) {
    for (int c = 0; c < 3; ++c) blur_down(light.planes[c], width, y, weights, rows[c]);
    Chance chance(moment.seed, y);
    for (auto& some : noise) {
      for (int i = 0; i < kLanes; ++i) some.set(i, recipe.noise_from(chance.bits()));
    }
    const auto& [depth, phase, phase_per_row] = moment.bands;
    const float exposure =
        moment.exposure * static_cast<float>(1 + depth * std::cos(phase + y * phase_per_row));
    for (int x = 0; x < width; x += kLanes) {
      const Colors blurred{blurred_across(&rows[0][x], weights),
                           blurred_across(&rows[1][x], weights),
                           blurred_across(&rows[2][x], weights)};
      const Vec3s offset = Vec3s{counting_from(x), static_cast<float>(y), 0} - middle;
      const Floats passed = exposure * (1 - loss * dot(offset, offset));
      const Colors exposed = passed * (sensor.gain * blurred + grey(sensor.haze));
      const Colors tone{toned(recipe, exposed.x), toned(recipe, exposed.y),
                        toned(recipe, exposed.z)};
      const Floats luma = dot(tone, Color{0.299F, 0.587F, 0.114F});
      const Colors levels = mix({luma, luma, luma}, tone, sensor.saturation) +
                            sensor.noise * load(noise[x / kLanes], 0);
      hn::StoreInterleaved3(bytes_of(levels.x), bytes_of(levels.y), bytes_of(levels.z),
                            hn::Rebind<std::uint8_t, FloatTag>(),
                            reinterpret_cast<std::uint8_t*>(&pixels[x]));
    }
    std::copy_n(pixels.begin(), width, frame.row(y));
  }
}

}  // namespace
}  // namespace ocellus::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus::sim {
namespace {

HWY_EXPORT(develop_rows);

/// Sampled out to three sigmas.
std::vector<float> gaussian(float sigma) {
  const int reach = static_cast<int>(3 * sigma);
  std::vector<float> weights;
  float sum = 0;
  for (int i = -reach; i <= reach; ++i) {
    weights.push_back(i == 0 ? 1 : std::exp(-static_cast<float>(i * i) / (2 * sigma * sigma)));
    sum += weights.back();
  }
  for (float& weight : weights) weight /= sum;
  return weights;
}

const auto kNormal = [] {
  Random random(0);
  std::array<float, 4096> values{};
  for (std::size_t i = 0; i < values.size(); i += 2) {
    values[i] = static_cast<float>(random.normal());
    values[i + 1] = -values[i];
  }
  return values;
}();

}  // namespace

RgbImage develop(const LightImage& light, const Sensor& sensor, const Moment& moment,
                 Executor& executor) {
  constexpr int kRowsPerTask = 16;
  Recipe recipe{light, sensor, moment, gaussian(sensor.blur_px), {}, kNormal};
  for (int i = 0; i <= Recipe::kToneSteps; ++i) {
    recipe.tones[i] = 255 * std::pow(i / float{Recipe::kToneSteps}, 2 / sensor.gamma);
  }
  RgbImage frame(light.size);
  executor.for_each((frame.height() + kRowsPerTask - 1) / kRowsPerTask, [&](int task) {
    const int top = task * kRowsPerTask;
    HWY_DYNAMIC_DISPATCH(develop_rows)(recipe, top, std::min(top + kRowsPerTask, frame.height()),
                                       frame);
  });
  return frame;
}

}  // namespace ocellus::sim
#endif
