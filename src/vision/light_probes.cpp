#include "ocellus/vision/light_probes.hpp"

#include <numbers>

#include "frame_shift.hpp"
#include "ocellus/core/pixel_rows.hpp"
#include "ocellus/vision/floor_outline.hpp"

namespace ocellus {
namespace {

// Pixels in a probe. Its neighbours are in the cache already, and halve its noise.
constexpr int kRun = 4;

// The three sums share one word, and a run starts at a multiple of its length, which tells the
// compiler which pixels share their chroma.
template <class Row>
auto mean_of_run(const Row& row, std::size_t run) {
  constexpr unsigned kShift = 10;
  std::uint32_t sums = kRun / 2 * (1 + (1U << kShift) + (1U << 2 * kShift));
  for (std::size_t i = 0; i < kRun; ++i) {
    const auto [first, second, third] = row[kRun * run + i];
    sums += first + (unsigned{second} << kShift) + (unsigned{third} << 2 * kShift);
  }
  const auto mean = [&](unsigned channel) {
    return static_cast<std::uint8_t>((sums >> channel * kShift) / kRun);
  };
  return decltype(row[0]){mean(0), mean(1), mean(2)};
}

}  // namespace

LightProbes::LightProbes(Size frame, const Mask& hidden, View view) {
  // Steps by the plastic number's powers cover a square evenly, however many are taken.
  constexpr Vec2 kStride{0.7548776662466927, 0.5698402909980532};
  constexpr int kMostTries = 20'000;
  // A larger frame takes longer anyway, and can afford a steadier reading.
  const std::size_t count =
      kMore * std::clamp<std::size_t>(frame.width * frame.height / 64'000 * kProbeBlock,
                                      4 * kProbeBlock, kMostPairedProbes);
  const int runs = frame.width / kRun;
  for (int i = 0; i < kMostTries && places_.size() < count; ++i) {
    const int run = static_cast<int>(runs * std::fmod(0.5 + i * kStride.x, 1));
    const int x = kRun * run;
    const int y = static_cast<int>(frame.height * std::fmod(0.5 + i * kStride.y, 1));
    if (!frame.contains(x + kRun - 1, y)) continue;
    if (!hidden.empty() && hidden(x, y) + hidden(x + kRun - 1, y) != 0) continue;
    // More are put where the floor is likely to be.
    const double odds = ocellus::floor_odds({1.0 * x, 1.0 * y}, frame, view);
    if (odds * odds + 0.25 > std::fmod(i * std::numbers::sqrt2, 1)) {
      places_.push_back({run, y, static_cast<float>(odds)});
    }
  }
}

void LightProbes::read(const ImageView& frame, std::span<Rgb> colors, std::size_t first) const {
  rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    // Copies, as the compiler must assume that writing a colour could change anything else.
    const ImageView image = frame;
    const YuvDecoder decode(image.range);
    const std::span places = std::span(places_).subspan(first, colors.size());
    for (Rgb* color = colors.data(); const Place& place : places) {
      *color++ = decode(mean_of_run(Row(image, place.y), place.run));
    }
  });
}

}  // namespace ocellus
