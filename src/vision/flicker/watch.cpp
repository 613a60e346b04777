#include <cmath>

#include "bands.hpp"
#include "beat.hpp"
#include "ocellus/vision/flicker.hpp"

namespace ocellus {
namespace {

using flicker::Bands;
using flicker::Burst;
using flicker::Wave;

// The frames that pass between bursts while nothing is in doubt.
constexpr int kRest = 64;

bool same(const Wave& a, const Wave& b) {
  // A wave in time says little of its slope where the floor spans few rows.
  return std::abs(a.per_frame - b.per_frame) < 0.05F &&
         (a.per_frame > 0 || std::abs(a.per_height - b.per_height) < 0.3F);
}

// Lamps pulse at twice the mains' frequency, and the frames show what is left over in each period.
double exposure_for(const Wave& wave, double period) {
  const auto explains = [&](double hertz) {
    const double left_over = std::abs(std::remainder(hertz * period, 1));
    return wave.per_frame > 0 ? std::abs(left_over - wave.per_frame) < 0.05
                              : left_over < Burst::kSlowest;
  };
  // Five periods of one are six of the other.
  constexpr double kCuresBoth = 1.0 / 20;
  if (explains(100) == explains(120)) return kCuresBoth;
  return explains(100) ? 1.0 / 100 : 1.0 / 120;
}

}  // namespace

struct FlickerWatch::State {
  Burst burst;
  Bands bands;
  Size size;
  int rest = 0;
  bool looking = false;
  std::optional<Wave> last;  // What the burst before found.
  std::optional<FlickerDiagnosis> diagnosis;

  // It takes two bursts to start a diagnosis, unless one is plain, and two to end it.
  void conclude() {
    std::optional<Wave> wave = burst.wave();
    if (!wave) wave = bands.wave();
    bool settled = !wave && (!last || !diagnosis);
    if (settled) diagnosis.reset();
    if (wave && (wave->beyond_doubt || (last && same(*wave, *last)))) {
      diagnosis = {std::min(wave->depth, 1.0F), exposure_for(*wave, burst.period())};
      settled = true;
    }
    last = wave;
    looking = false;
    rest = settled ? kRest : 0;
  }
};

FlickerWatch::FlickerWatch() : state_(std::make_unique<State>()) {}
FlickerWatch::FlickerWatch(FlickerWatch&&) noexcept = default;
FlickerWatch& FlickerWatch::operator=(FlickerWatch&&) noexcept = default;
FlickerWatch::~FlickerWatch() = default;

std::optional<FlickerDiagnosis> FlickerWatch::update(const ImageView& frame, double time,
                                                     const LabelImage& grid, Label floor) {
  State& s = *state_;
  if (s.rest > 0) {
    --s.rest;
    return s.diagnosis;
  }
  if (!s.looking || frame.size != s.size) {
    s.looking = true;
    s.size = frame.size;
    s.burst.begin(frame, grid, floor);
    s.bands.begin();
  }
  if (s.burst.count() < Bands::kFrames) s.bands.add(frame, grid, floor);
  s.burst.add(frame, time);
  if (s.burst.count() == Burst::kFrames) s.conclude();
  return s.diagnosis;
}

}  // namespace ocellus
