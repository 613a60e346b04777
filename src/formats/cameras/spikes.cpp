#include "cameras/spikes.hpp"

#include <algorithm>
#include <complex>

namespace ocellus::cameras {
namespace {

using Complex = std::complex<double>;

/// The three `u` for which a cubic `1 + a s + b s^2 + c s^3` is the product of all `1 - u s`.
using Factors = std::array<Complex, 3>;

constexpr double kNearlyEqual = 0.01;
/// Farther from the real axis, a pair makes only a gentle bump.
constexpr double kNearlyReal = 0.1;

/// By Durand and Kerner's iteration.
Factors factors_of(double a, double b, double c) {
  Factors u{Complex(1, 0.1), Complex(0.4, 0.9), Complex(-0.65, 0.72)};
  for (std::size_t step = 0; step < 600; ++step) {
    Complex& own = u[step % 3];
    own -=
        (((own + a) * own + b) * own + c) / ((own - u[(step + 1) % 3]) * (own - u[(step + 2) % 3]));
  }
  return u;
}

std::array<double, 3> cubic_of(const Factors& u) {
  return {-(u[0] + u[1] + u[2]).real(), (u[0] * u[1] + u[0] * u[2] + u[1] * u[2]).real(),
          -(u[0] * u[1] * u[2]).real()};
}

double value_of(const Factors& u, double s) {
  return ((1.0 - u[0] * s) * (1.0 - u[1] * s) * (1.0 - u[2] * s)).real();
}

}  // namespace

std::optional<Pinhole> without_spikes(const Pinhole& lens, Size size) {
  const auto [k1, k2, p1, p2, k3, k4, k5, k6] = lens.distortion;
  const Intrinsics& k = lens.intrinsics;
  const double corner = std::hypot(std::max(k.centre.x, size.width - k.centre.x) / k.fx,
                                   std::max(k.centre.y, size.height - k.centre.y) / k.fy);
  Factors zeros = factors_of(k1, k2, k3);
  Factors poles = factors_of(k4, k5, k6);
  bool changed = false;
  for (std::size_t i = 0; i < poles.size(); ++i) {
    const Complex pole = poles[i];
    auto* const zero =
        std::ranges::min_element(zeros, {}, [&](Complex u) { return std::abs(u - pole); });
    const bool is_spike = std::abs(pole.imag()) < kNearlyReal * pole.real() &&
                          std::abs(*zero - pole) < kNearlyEqual * std::abs(pole);
    if (!is_spike) continue;
    // Just short of the ring, the model still says truly where in the frame that is.
    const double s = 0.9 / pole.real();
    if (!(std::sqrt(s) * value_of(zeros, s) / value_of(poles, s) < corner)) continue;
    *zero = poles[i] = 0;
    changed = true;
  }
  if (!changed) return std::nullopt;
  const auto [a1, a2, a3] = cubic_of(zeros);
  const auto [b1, b2, b3] = cubic_of(poles);
  return Pinhole{k, {a1, a2, p1, p2, a3, b1, b2, b3}};
}

}  // namespace ocellus::cameras
