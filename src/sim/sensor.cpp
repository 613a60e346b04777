#include "sensor.hpp"

#include <algorithm>
#include <array>

#include "chance.hpp"

namespace ocellus::sim {
namespace {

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

/// Row `y` after blurring. The image's edge is repeated.
std::vector<Color> blurred_row(const Plane<Color>& light, int y, std::span<const float> weights) {
  const int width = light.width();
  const int reach = static_cast<int>(weights.size()) / 2;
  std::vector<Color> padded(width + 2 * reach);
  for (int k = -reach; k <= reach; ++k) {
    const Color* const source = light.row(std::clamp(y + k, 0, light.height() - 1));
    const float weight = weights[k + reach];
    for (int x = 0; x < width; ++x) padded[x + reach] += weight * source[x];
  }
  std::fill_n(padded.begin(), reach, padded[reach]);
  std::fill_n(padded.rbegin(), reach, padded[reach + width - 1]);

  std::vector<Color> row(width);
  for (int k = 0; k <= 2 * reach; ++k) {
    const float weight = weights[k];
    for (int x = 0; x < width; ++x) row[x] += weight * padded[x + k];
  }
  return row;
}

/// From light to grey levels, with clipping. The table runs along the square root of the light,
/// where the curve is nearly straight.
class ToneCurve {
 public:
  explicit ToneCurve(float gamma) {
    for (int i = 0; i <= kSteps; ++i) levels_[i] = 255 * std::pow(i / float{kSteps}, 2 / gamma);
  }

  float operator()(float light) const {
    return levels_[static_cast<int>(kSteps * std::sqrt(std::clamp(light, 0.0F, 1.0F)))];
  }

 private:
  static constexpr int kSteps = 1023;
  std::array<float, kSteps + 1> levels_{};
};

const auto kNormal = [] {
  Random random(0);
  std::array<float, 4096> values{};
  for (std::size_t i = 0; i < values.size(); i += 2) {
    values[i] = static_cast<float>(random.normal());
    values[i + 1] = -values[i];
  }
  return values;
}();

/// Sigma 1 in each channel. Demosaicing makes much of a camera's noise common to all three.
Color noise_from(std::uint64_t bits) {
  const auto normal = [&](unsigned part) {
    return kNormal[(bits >> (12 * part)) % kNormal.size()];
  };
  return grey(0.6F * normal(0)) + 0.8F * Color{normal(1), normal(2), normal(3)};
}

std::uint8_t to_byte(float level) {
  // Half a level is added, so that cutting off the fraction rounds.
  return static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F));
}

}  // namespace

RgbImage develop(const Plane<Color>& light, const Sensor& sensor, const Moment& moment,
                 Executor& executor) {
  const std::vector<float> weights = gaussian(sensor.blur_px);
  const ToneCurve tone(sensor.gamma);
  const Vec3 middle = above({light.width() / 2.0, light.height() / 2.0}, 0);
  const float loss = sensor.vignetting / dot(middle, middle);

  RgbImage frame(light.size());
  executor.for_each(light.height(), [&](int y) {
    Chance chance(moment.seed, y);
    const std::vector<Color> row = blurred_row(light, y, weights);
    const auto& [depth, phase, phase_per_row] = moment.bands;
    const float exposure =
        moment.exposure * static_cast<float>(1 + depth * std::cos(phase + y * phase_per_row));
    for (int x = 0; x < light.width(); ++x) {
      const Vec3 offset = Vec3{static_cast<float>(x), static_cast<float>(y), 0} - middle;
      const float passed = exposure * (1 - loss * dot(offset, offset));
      const Color exposed = passed * (sensor.gain * row[x] + grey(sensor.haze));
      const Color toned{tone(exposed.x), tone(exposed.y), tone(exposed.z)};
      const Color luma = grey(dot(toned, {0.299F, 0.587F, 0.114F}));
      const Color levels =
          mix(luma, toned, sensor.saturation) + sensor.noise * noise_from(chance.bits());
      frame(x, y) = {to_byte(levels.x), to_byte(levels.y), to_byte(levels.z)};
    }
  });
  return frame;
}

}  // namespace ocellus::sim
