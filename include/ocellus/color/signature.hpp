#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ocellus/core/image.hpp"

// The signature of a light, from Sridharan and Stone, "Color Learning on a Mobile Robot: Towards
// Full Autonomy under Changing Illumination". signature_watch.hpp has their detector.

namespace ocellus {

/// A frame's histogram over r = (R + 1) / (R + G + B + 3) and g = (G + 1) / (R + G + B + 3).
struct Signature {
  static constexpr int kSide = 64;
  static constexpr int kBins = kSide * kSide;

  [[nodiscard]] static constexpr int bin_of(Rgb color) {
    const int sum = color.r + color.g + color.b + 3;
    return kSide * (color.r + 1) / sum * kSide + kSide * (color.g + 1) / sum;
  }

  std::array<std::uint32_t, kBins> counts{};

  friend bool operator==(const Signature&, const Signature&) = default;
};

/// The most signatures that a light keeps.
inline constexpr int kMostSignatures = 16;

/// Takes the signatures of frames in any pixel format. It allocates nothing once warm.
class SignatureMeter {
 public:
  /// Pixels that are set in `hidden` are not counted. An empty mask hides nothing.
  explicit SignatureMeter(Mask hidden = {});

  /// Counts every `row_step`-th row. The frame must pass `check_layout`, and have the mask's size
  /// if there is one. The result lasts until the next call.
  const Signature& measure(const ImageView& frame, int row_step = 1);

  /// Counts about as many rows as the published camera had, which is enough to tell lights apart.
  const Signature& sample(const ImageView& frame);

 private:
  Mask hidden_;
  std::vector<std::uint8_t> channels_;
  std::vector<std::uint16_t> bins_;
  std::vector<std::uint32_t> tallies_;
  Signature signature_;
};

/// A signature as probabilities, none of them 0, ready to be compared.
class Chromaticities {
 public:
  explicit Chromaticities(const Signature& signature);

  /// The resistor average of the two Kullback-Leibler divergences, in nats: their product over
  /// their sum. It is 0 for frames whose colours have the same shares.
  friend double resistor_distance(const Chromaticities& a, const Chromaticities& b);

 private:
  std::array<float, Signature::kBins> shares_;
  std::array<float, Signature::kBins> logs_;
};

}  // namespace ocellus
