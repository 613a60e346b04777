#include "camcorder.hpp"

#include <algorithm>
#include <array>

#include "chance.hpp"

namespace ocellus::sim {
namespace {

/// The frame's mean light. Like a real meter, it cannot see past clipping.
Color meter(const RgbImage& frame, float gamma) {
  constexpr int kStride = 4;
  std::array<float, 256> light{};
  for (int level = 0; level < 256; ++level) light[level] = std::pow((level + 1) / 256.0F, gamma);
  Color sum;
  float count = 0;
  for (int y = 0; y < frame.height(); y += kStride) {
    for (int x = 0; x < frame.width(); x += kStride, ++count) {
      sum += {light[frame(x, y).r], light[frame(x, y).g], light[frame(x, y).b]};
    }
  }
  return (1 / count) * sum;
}

Bands bands_of(const Flicker& flicker, double time, int rows) {
  // A row averages the light over its exposure.
  const double half = kPi * flicker.hertz * flicker.exposure_time;
  return {.depth = flicker.depth * (half > 0 ? std::sin(half) / half : 1),
          .phase = 2 * kPi * flicker.hertz * time,
          .phase_per_row = 2 * kPi * flicker.hertz * flicker.readout_time / rows};
}

}  // namespace

Rendering Camcorder::film(const World& world, Moment moment, double lift, double time) {
  adjust(time - metered_at_);
  Sensor sensor = world.sensor;
  sensor.gain = gain_ * sensor.gain;
  moment.bands = bands_of(options_.flicker, time, world.camera.size.height);
  Rendering rendering =
      renderer_.render(world, moment, sensor, static_cast<float>(lift), *options_.executor);
  if (options_.auto_exposure || options_.auto_white_balance) {
    metered_ = meter(rendering.frame, world.sensor.gamma);
    metered_at_ = time;
    if (!target_) target_ = metered_;
  }
  return rendering;
}

// Exposure goes by green, and white balance by red and blue against green.
void Camcorder::adjust(double elapsed) {
  constexpr float kMostGain = 8;
  if (!target_) return;
  const auto share = static_cast<float>(-std::expm1(-elapsed / options_.settling_time));
  const auto stepped = [&](bool automatic, float gain, float wanted) {
    return automatic ? std::clamp(gain * std::pow(wanted, share), 1 / kMostGain, kMostGain) : gain;
  };
  const float brighter = target_->y / metered_.y;
  const auto balance = [&](float Color::* channel) {
    return stepped(options_.auto_white_balance, gain_.*channel / gain_.y,
                   (*target_).*channel / metered_.*channel / brighter);
  };
  gain_ = stepped(options_.auto_exposure, gain_.y, brighter) *
          Color{balance(&Color::x), 1, balance(&Color::z)};
}

}  // namespace ocellus::sim
