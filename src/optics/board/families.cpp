#include "families.hpp"

#include <algorithm>

namespace ocellus::board {
namespace {

constexpr Family kPinhole{[](Intrinsics k, const Shape& s) -> Optics {
                            return Pinhole{k, {s[0], s[1], s[2], s[3], s[4]}};
                          },
                          {},
                          1.25};

constexpr Family kFisheye{
    [](Intrinsics k, const Shape& s) -> Optics { return Fisheye{k, {s[0], s[1], s[2], s[3]}}; },
    {}};

// The first term is 1 / (1 + xi), and the others are scaled by it. As they are usually written, xi
// trades against the focal length and k1 along a curved valley that takes many steps to follow.
constexpr Family kUnified{
    [](Intrinsics k, const Shape& s) -> Optics {
      const double gain = 1 / s[0];
      k.fx *= gain;
      k.fy *= gain;
      return Unified{
          k, gain - 1, {s[1] * gain * gain, s[4] * std::pow(gain, 4), s[2] * gain, s[3] * gain}};
    },
    {Term{0.5, 0.1, 1}}};

constexpr Family kExtendedUnified{
    [](Intrinsics k, const Shape& s) -> Optics { return ExtendedUnified{k, s[0], s[1]}; },
    {Term{0.5, 0, 1}, Term{1, 0.05, 20}}};

// The linear term, which comes last, is for a mirror with a pointed tip.
constexpr Family kPolynomial{[](Intrinsics k, const Shape& s) -> Optics {
                               return Polynomial{k, {1, s[3], s[0], s[1], s[2]}};
                             },
                             {Term{-0.25}}};

constexpr std::array<Model, 11> kCandidates{{{&kPinhole, 1},
                                             {&kUnified, 1},
                                             {&kPinhole, 2},
                                             {&kFisheye, 2},
                                             {&kExtendedUnified, 2},
                                             {&kPinhole, 4},
                                             {&kFisheye, 4},
                                             {&kUnified, 4},
                                             {&kPolynomial, 4},
                                             {&kPinhole, 5},
                                             {&kUnified, 5}}};

}  // namespace

std::span<const Model> candidate_models() { return kCandidates; }

Model general_model(int terms) { return {&kUnified, terms}; }

Lens::Lens(Model model, double focal, Vec2 centre) : model_(model), focal_(focal), centre_(centre) {
  std::ranges::transform(model.family->terms, shape_.begin(), &Term::start);
}

Optics Lens::optics() const {
  return model_.family->make({focal_, focal_ * aspect_, centre_}, shape_);
}

Lens Lens::as(Model model) const {
  Lens lens(model, focal_, centre_);
  lens.aspect_ = aspect_;
  if (model.family == model_.family) std::copy_n(shape_.begin(), model.terms, lens.shape_.begin());
  return lens;
}

Lens Lens::moved(std::span<const double> step) const {
  Lens lens = *this;
  lens.focal_ *= std::exp(step[0]);
  lens.aspect_ *= std::exp(step[1]);
  lens.centre_ = centre_ + focal_ * Vec2{step[2], step[3]};
  for (int i = 0; i < model_.terms; ++i) lens.shape_[i] += step[4 + i];
  return lens;
}

Lens Lens::limited() const {
  Lens lens = *this;
  for (int i = 0; const Term& term : model_.family->terms) {
    lens.shape_[i] = std::clamp(shape_[i], term.least, term.most);
    ++i;
  }
  return lens;
}

}  // namespace ocellus::board
