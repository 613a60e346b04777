#include "dense.hpp"

#include "ocellus/core/simd_targets.hpp"
#include "ocellus/embedded/network.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dense.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ocellus::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, kDenseBlock>;

void multiply_add_lanes(Strided left, const float* right, float* sums, int rows, int depth,
                        int columns, bool afresh) {
  // Enough sums at once to keep the multipliers busy, and few enough to stay in registers.
  constexpr int kRows = 8;
  const Tag tag;
  const auto lanes = static_cast<int>(hn::Lanes(tag));
  for (int row = 0; row < rows; row += kRows) {
    for (int column = 0; column < columns; column += lanes) {
      float* const out = sums + row * columns + column;
      hn::Vec<Tag> block[kRows];
      HWY_UNROLL(8)
      for (int i = 0; i < kRows; ++i)
        block[i] = afresh ? hn::Zero(tag) : hn::LoadU(tag, out + i * columns);
      const float* factors = left.values + row * left.row_step;
      for (int k = 0; k < depth; ++k, factors += left.column_step) {
        const auto values = hn::LoadU(tag, right + k * columns + column);
        HWY_UNROLL(8)
        for (int i = 0; i < kRows; ++i) {
          block[i] = hn::MulAdd(hn::Set(tag, factors[i * left.row_step]), values, block[i]);
        }
      }
      HWY_UNROLL(8)
      for (int i = 0; i < kRows; ++i) hn::StoreU(block[i], tag, out + i * columns);
    }
  }
}

void activate_lanes(std::span<float> sums, std::span<const float> biases, bool hidden) {
  const Tag tag;
  const auto most = hn::Set(tag, hidden ? embedded::kTanhReach : hwy::HighestValue<float>());
  for (std::size_t row = 0; row < sums.size(); row += biases.size()) {
    for (std::size_t i = 0; i < biases.size(); i += hn::Lanes(tag)) {
      const auto sum = hn::LoadU(tag, &sums[row + i]) + hn::LoadU(tag, &biases[i]);
      hn::StoreU(hn::Clamp(sum, hn::Neg(most), most), tag, &sums[row + i]);
    }
  }
  if (!hidden) return;
  for (float& sum : sums) sum = embedded::near_tanh(sum);
}

void pass_back_lanes(std::span<float> slopes, const float* values, std::span<float> sums) {
  const Tag tag;
  for (std::size_t i = 0; i < sums.size(); i += hn::Lanes(tag)) {
    auto sum = hn::LoadU(tag, &sums[i]);
    for (std::size_t at = i; at < slopes.size(); at += sums.size()) {
      auto slope = hn::LoadU(tag, &slopes[at]);
      if (values != nullptr) {
        const auto value = hn::LoadU(tag, values + at);
        slope = hn::NegMulAdd(value * value, slope, slope);
        hn::StoreU(slope, tag, &slopes[at]);
      }
      sum = sum + slope;
    }
    hn::StoreU(sum, tag, &sums[i]);
  }
}

float divide_by_roots_lanes(std::span<float> misses, const float* squares) {
  const Tag tag;
  auto sum = hn::Zero(tag);
  for (std::size_t i = 0; i < misses.size(); i += hn::Lanes(tag)) {
    const auto root = hn::Sqrt(hn::LoadU(tag, squares + i));
    hn::StoreU(hn::LoadU(tag, &misses[i]) / root, tag, &misses[i]);
    sum = sum + root;
  }
  return hn::GetLane(hn::SumOfLanes(tag, sum));
}

void adam_step_lanes(const AdamStep& step, const float* gradient, const AdamState& state,
                     std::span<float> weights) {
  const Tag tag;
  const auto all = [&](float value) HWY_ATTR { return hn::Set(tag, value); };
  const auto drawn = [&](float* mean, hn::Vec<Tag> value, float share) HWY_ATTR {
    const auto before = hn::LoadU(tag, mean);
    const auto after = hn::MulAdd(all(share), value - before, before);
    hn::StoreU(after, tag, mean);
    return after;
  };
  for (std::size_t i = 0; i < weights.size(); i += hn::Lanes(tag)) {
    const auto slope = hn::LoadU(tag, gradient + i);
    const auto momentum = drawn(state.momentum + i, slope, 0.1F);
    const auto size = hn::Sqrt(drawn(state.squares + i, slope * slope, 0.005F)) + all(1e-6F);
    const auto weight =
        all(step.kept) * hn::LoadU(tag, &weights[i]) - all(step.rate) * momentum / size;
    hn::StoreU(weight, tag, &weights[i]);
    drawn(state.average + i, weight, step.averaging);
  }
}

}  // namespace
}  // namespace ocellus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus {

HWY_EXPORT(multiply_add_lanes);
HWY_EXPORT(activate_lanes);
HWY_EXPORT(pass_back_lanes);
HWY_EXPORT(divide_by_roots_lanes);
HWY_EXPORT(adam_step_lanes);

void multiply_add(Strided left, const float* right, float* sums, int rows, int depth, int columns,
                  bool afresh) {
  HWY_DYNAMIC_DISPATCH(multiply_add_lanes)(left, right, sums, rows, depth, columns, afresh);
}

void activate(std::span<float> sums, std::span<const float> biases, bool hidden) {
  HWY_DYNAMIC_DISPATCH(activate_lanes)(sums, biases, hidden);
}

void pass_back(std::span<float> slopes, const float* values, std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(pass_back_lanes)(slopes, values, sums);
}

float divide_by_roots(std::span<float> misses, const float* squares) {
  return HWY_DYNAMIC_DISPATCH(divide_by_roots_lanes)(misses, squares);
}

void adam_step(const AdamStep& step, const float* gradient, const AdamState& state,
               std::span<float> weights) {
  HWY_DYNAMIC_DISPATCH(adam_step_lanes)(step, gradient, state, weights);
}

}  // namespace ocellus
#endif
