#include "ocellus/vision/light_probes.hpp"

#include "frame_shift.hpp"
#include "ocellus/core/pixel_rows.hpp"
#include "ocellus/vision/floor_outline.hpp"

namespace ocellus {
namespace {

// Pixels in a probe. Its neighbours are in the cache already, and halve its noise.
constexpr int kRun = 4;

template <class Row>
auto mean_of_run(const Row& row, std::size_t x) {
  std::array<unsigned, 3> sums{kRun / 2, kRun / 2, kRun / 2};
  for (std::size_t i = 0; i < kRun; ++i) {
    const auto [first, second, third] = row[x + i];
    sums = {sums[0] + first, sums[1] + second, sums[2] + third};
  }
  const auto mean = [&](int channel) { return static_cast<std::uint8_t>(sums[channel] / kRun); };
  return decltype(row[x]){mean(0), mean(1), mean(2)};
}

}  // namespace

LightProbes::LightProbes(Size frame, const Mask& hidden, View view) {
  // Steps by the plastic number's powers cover a square evenly, however many are taken.
  constexpr Vec2 kStride{0.7548776662466927, 0.5698402909980532};
  constexpr int kMostTries = 20'000;
  // A larger frame takes longer anyway, and can afford a steadier reading.
  const std::size_t count =
      kMore * std::clamp<std::size_t>(frame.width * frame.height / 2000, 64, kMostPairedProbes);
  for (int i = 0; i < kMostTries && places_.size() < count; ++i) {
    const Vec2 at{(frame.width - kRun + 1) * std::fmod(0.5 + i * kStride.x, 1),
                  frame.height * std::fmod(0.5 + i * kStride.y, 1)};
    const Place place{static_cast<int>(at.x), static_cast<int>(at.y),
                      static_cast<float>(ocellus::floor_odds(at, frame, view))};
    // More are put where the floor is likely to be.
    if (place.odds * place.odds < std::fmod(i * std::numbers::sqrt2, 1) - 0.25) continue;
    const int last = place.x + kRun - 1;
    if (!frame.contains(place.x, place.y) || !frame.contains(last, place.y)) continue;
    if (hidden.empty() || hidden(place.x, place.y) + hidden(last, place.y) == 0)
      places_.push_back(place);
  }
}

void LightProbes::read(const ImageView& frame, std::span<Rgb> colors) const {
  const YuvDecoder decode(frame.range);
  rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    const Place* place = places_.data();
    for (Rgb& color : colors) {
      color = decode(mean_of_run(Row(frame, place->y), place->x));
      ++place;
    }
  });
}

}  // namespace ocellus
