#pragma once

#include <array>
#include <vector>

#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"
#include "ocellus/sim/world.hpp"

namespace ocellus::sim {

/// The light that reaches each pixel.
struct LightImage {
  Size size;
  std::array<Plane<float>, 3> planes;  ///< Red, green and blue, with `padded` rows.
};

/// The frame that the camera makes of the light.
[[nodiscard]] RgbImage develop(const LightImage& light, const Sensor& sensor, const Moment& moment,
                               Executor& executor);

/// What `develop` works out once for all rows.
struct Recipe {
  static constexpr int kToneSteps = 1023;

  const LightImage& light;
  const Sensor& sensor;
  const Moment& moment;
  std::vector<float> blur;
  /// Grey levels along the square root of the light, where their curve is nearly straight.
  std::array<float, kToneSteps + 1> tones;
  const std::array<float, 4096>& normals;

  /// Sigma 1 in each channel. Demosaicing makes much of a camera's noise common to all three.
  [[nodiscard]] Color noise_from(std::uint64_t bits) const {
    const auto normal = [&](unsigned part) {
      return normals[(bits >> (12 * part)) % normals.size()];
    };
    return grey(0.6F * normal(0)) + 0.8F * Color{normal(1), normal(2), normal(3)};
  }
};

}  // namespace ocellus::sim
