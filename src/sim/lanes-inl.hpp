// Numbers, points and rays, one in each lane of a vector, that read like their plain namesakes.
// No lane affects another, so the width of the vectors does not show in a picture.

#if defined(OCELLUS_SIM_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef OCELLUS_SIM_LANES_INL
#undef OCELLUS_SIM_LANES_INL
#else
#define OCELLUS_SIM_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>

#include "columns.hpp"
#include "ocellus/sim/lighting.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::sim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kMostLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Bools = hn::Mask<FloatTag>;

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(FloatTag()));

struct Floats {
  HWY_INLINE Floats(hn::Vec<FloatTag> lanes) : v(lanes) {}
  HWY_INLINE Floats(float all) : v(hn::Set(FloatTag(), all)) {}
  hn::Vec<FloatTag> v;
};

HWY_INLINE Floats operator+(Floats a, Floats b) { return hn::Add(a.v, b.v); }
HWY_INLINE Floats operator-(Floats a, Floats b) { return hn::Sub(a.v, b.v); }
HWY_INLINE Floats operator*(Floats a, Floats b) { return hn::Mul(a.v, b.v); }
HWY_INLINE Floats operator/(Floats a, Floats b) { return hn::Div(a.v, b.v); }
HWY_INLINE Floats operator-(Floats a) { return hn::Neg(a.v); }
HWY_INLINE Bools operator<(Floats a, Floats b) { return hn::Lt(a.v, b.v); }
HWY_INLINE Bools operator<=(Floats a, Floats b) { return hn::Le(a.v, b.v); }
HWY_INLINE Bools operator>(Floats a, Floats b) { return b < a; }
HWY_INLINE Bools operator>=(Floats a, Floats b) { return b <= a; }
HWY_INLINE Bools equal(Floats a, Floats b) { return hn::Eq(a.v, b.v); }
HWY_INLINE Bools operator&(Bools a, Bools b) { return hn::And(a, b); }
HWY_INLINE Bools operator|(Bools a, Bools b) { return hn::Or(a, b); }
HWY_INLINE Bools operator!(Bools a) { return hn::Not(a); }

HWY_INLINE bool any(Bools a) { return !hn::AllFalse(FloatTag(), a); }
HWY_INLINE Floats select(Bools which, Floats yes, Floats no) {
  return hn::IfThenElse(which, yes.v, no.v);
}
HWY_INLINE Floats min(Floats a, Floats b) { return hn::Min(a.v, b.v); }
HWY_INLINE Floats max(Floats a, Floats b) { return hn::Max(a.v, b.v); }
HWY_INLINE Floats clamp(Floats a, float low, float high) { return min(max(a, low), high); }
HWY_INLINE Bools between(Floats a, float low, float high) { return (a >= low) & (a <= high); }
HWY_INLINE Floats sqrt(Floats a) { return hn::Sqrt(a.v); }
HWY_INLINE Floats floor(Floats a) { return hn::Floor(a.v); }
HWY_INLINE float least(Floats a) { return hn::GetLane(hn::MinOfLanes(FloatTag(), a.v)); }
HWY_INLINE float most(Floats a) { return hn::GetLane(hn::MaxOfLanes(FloatTag(), a.v)); }

HWY_INLINE Floats counting_from(int first) {
  return Floats(static_cast<float>(first)) + hn::Iota(FloatTag(), 0);
}
HWY_INLINE hn::Vec<IntTag> truncated(Floats a) { return hn::ConvertTo(IntTag(), a.v); }
HWY_INLINE Floats load(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE void store(Floats a, float* to) { hn::StoreU(a.v, FloatTag(), to); }
HWY_INLINE void store(Floats a, std::int32_t* to) { hn::StoreU(truncated(a), IntTag(), to); }
HWY_INLINE Floats look_up(const float* table, Floats index) {
  return hn::GatherIndex(FloatTag(), table, truncated(index));
}

/// Lists `first` plus the number of each lane that is true, and returns how many there are.
HWY_INLINE int list_lanes(Bools which, int first, std::int32_t* list) {
  if (!any(which)) return 0;
  return static_cast<int>(hn::CompressStore(hn::Iota(IntTag(), first),
                                            hn::RebindMask(IntTag(), which), IntTag(), list));
}

struct Vec3s {
  HWY_INLINE Vec3s(Floats xs, Floats ys, Floats zs) : x(xs), y(ys), z(zs) {}
  HWY_INLINE Vec3s(Vec3 all) : x(all.x), y(all.y), z(all.z) {}
  Floats x;
  Floats y;
  Floats z;
};
using Colors = Vec3s;

HWY_INLINE Vec3s operator+(const Vec3s& a, const Vec3s& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Vec3s operator-(const Vec3s& a, const Vec3s& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Vec3s operator*(const Vec3s& a, const Vec3s& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
HWY_INLINE Vec3s operator*(Floats k, const Vec3s& a) { return {k * a.x, k * a.y, k * a.z}; }
HWY_INLINE Floats dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Vec3s unit(const Vec3s& a) { return (1 / sqrt(dot(a, a))) * a; }
HWY_INLINE Vec3s level(const Vec3s& a) { return {a.x, a.y, 0}; }
HWY_INLINE Vec3s mix(const Vec3s& a, const Vec3s& b, Floats share_of_b) {
  return a + share_of_b * (b - a);
}
HWY_INLINE Vec3s select(Bools which, const Vec3s& yes, const Vec3s& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y), select(which, yes.z, no.z)};
}

template <int kCount>
HWY_INLINE Vec3s load(const Columns<kCount>& from, int i) {
  return {load(&from.x[i]), load(&from.y[i]), load(&from.z[i])};
}

template <int kCount>
HWY_INLINE void store(const Vec3s& a, Columns<kCount>& to, int i) {
  store(a.x, &to.x[i]);
  store(a.y, &to.y[i]);
  store(a.z, &to.z[i]);
}

struct Rays {
  Vec3s origin;
  Vec3s direction;
};

HWY_INLINE Vec3s point_at(const Rays& rays, Floats distance) {
  return rays.origin + distance * rays.direction;
}

/// The shortest way to each point from the segment that leads `along` from `start`.
HWY_INLINE Vec3s away_from(Vec3 start, Vec3 along, const Vec3s& point) {
  const Vec3s offset = point - start;
  const Floats share = dot(offset, (1 / std::max(dot(along, along), 1e-12F)) * along);
  return offset - clamp(share, 0, 1) * along;
}

HWY_INLINE Colors light_from(const Lamp& lamp, const Vec3s& point, const Vec3s& normal) {
  const Vec3s way = lamp.position - point;
  const Floats square = dot(way, way);
  return (max(dot(way, normal), 0) / (square * sqrt(square))) * lamp.power;
}

/// Noise for textures: a number in [0, 1) that is fixed for each cell of a grid. `i`, `j` and
/// `more_salt`, which is added to `salt`, are whole numbers.
HWY_INLINE Floats cell_noise(Floats i, Floats j, std::uint32_t salt, Floats more_salt = 0) {
  const hn::RebindToUnsigned<FloatTag> d;
  const auto salts = hn::Set(d, salt) + hn::BitCast(d, truncated(more_salt));
  auto h = (hn::BitCast(d, truncated(i)) * hn::Set(d, 0x9e3779b1U)) ^
           (hn::BitCast(d, truncated(j)) * hn::Set(d, 0x85ebca77U)) ^
           (salts * hn::Set(d, 0xc2b2ae3dU));
  h = (h ^ hn::ShiftRight<15>(h)) * hn::Set(d, 0x2c1b3c6dU);
  h = (h ^ hn::ShiftRight<12>(h)) * hn::Set(d, 0x297a2d39U);
  return 0x1p-24F * Floats(hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), hn::ShiftRight<8>(h))));
}

}  // namespace ocellus::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
