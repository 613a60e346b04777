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
  Floats(hn::Vec<FloatTag> lanes) : v(lanes) {}
  Floats(float all) : v(hn::Set(FloatTag(), all)) {}
  hn::Vec<FloatTag> v;
};

inline Floats operator+(Floats a, Floats b) { return hn::Add(a.v, b.v); }
inline Floats operator-(Floats a, Floats b) { return hn::Sub(a.v, b.v); }
inline Floats operator*(Floats a, Floats b) { return hn::Mul(a.v, b.v); }
inline Floats operator/(Floats a, Floats b) { return hn::Div(a.v, b.v); }
inline Floats operator-(Floats a) { return hn::Neg(a.v); }
inline Bools operator<(Floats a, Floats b) { return hn::Lt(a.v, b.v); }
inline Bools operator<=(Floats a, Floats b) { return hn::Le(a.v, b.v); }
inline Bools operator>(Floats a, Floats b) { return b < a; }
inline Bools operator>=(Floats a, Floats b) { return b <= a; }
inline Bools equal(Floats a, Floats b) { return hn::Eq(a.v, b.v); }
inline Bools operator&(Bools a, Bools b) { return hn::And(a, b); }
inline Bools operator|(Bools a, Bools b) { return hn::Or(a, b); }
inline Bools operator!(Bools a) { return hn::Not(a); }

inline bool any(Bools a) { return !hn::AllFalse(FloatTag(), a); }
inline Floats select(Bools which, Floats yes, Floats no) {
  return hn::IfThenElse(which, yes.v, no.v);
}
inline Floats min(Floats a, Floats b) { return hn::Min(a.v, b.v); }
inline Floats max(Floats a, Floats b) { return hn::Max(a.v, b.v); }
inline Floats clamp(Floats a, float low, float high) { return min(max(a, low), high); }
inline Bools between(Floats a, float low, float high) { return (a >= low) & (a <= high); }
inline Floats sqrt(Floats a) { return hn::Sqrt(a.v); }
inline Floats floor(Floats a) { return hn::Floor(a.v); }
inline float least(Floats a) { return hn::GetLane(hn::MinOfLanes(FloatTag(), a.v)); }
inline float most(Floats a) { return hn::GetLane(hn::MaxOfLanes(FloatTag(), a.v)); }

inline Floats counting_from(int first) {
  return Floats(static_cast<float>(first)) + hn::Iota(FloatTag(), 0);
}
inline hn::Vec<IntTag> truncated(Floats a) { return hn::ConvertTo(IntTag(), a.v); }
inline Floats load(const float* from) { return hn::LoadU(FloatTag(), from); }
inline void store(Floats a, float* to) { hn::StoreU(a.v, FloatTag(), to); }
inline void store(Floats a, std::int32_t* to) { hn::StoreU(truncated(a), IntTag(), to); }
inline Floats look_up(const float* table, Floats index) {
  return hn::GatherIndex(FloatTag(), table, truncated(index));
}

/// Lists `first` plus the number of each lane that is true, and returns how many there are.
inline int list_lanes(Bools which, int first, std::int32_t* list) {
  if (!any(which)) return 0;
  return static_cast<int>(hn::CompressStore(hn::Iota(IntTag(), first),
                                            hn::RebindMask(IntTag(), which), IntTag(), list));
}

struct Vec3s {
  Vec3s(Floats xs, Floats ys, Floats zs) : x(xs), y(ys), z(zs) {}
  Vec3s(Vec3 all) : x(all.x), y(all.y), z(all.z) {}
  Floats x;
  Floats y;
  Floats z;
};
using Colors = Vec3s;

inline Vec3s operator+(const Vec3s& a, const Vec3s& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3s operator-(const Vec3s& a, const Vec3s& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3s operator*(const Vec3s& a, const Vec3s& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Vec3s operator*(Floats k, const Vec3s& a) { return {k * a.x, k * a.y, k * a.z}; }
inline Floats dot(const Vec3s& a, const Vec3s& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3s unit(const Vec3s& a) { return (1 / sqrt(dot(a, a))) * a; }
inline Vec3s level(const Vec3s& a) { return {a.x, a.y, 0}; }
inline Vec3s mix(const Vec3s& a, const Vec3s& b, Floats share_of_b) {
  return a + share_of_b * (b - a);
}
inline Vec3s select(Bools which, const Vec3s& yes, const Vec3s& no) {
  return {select(which, yes.x, no.x), select(which, yes.y, no.y), select(which, yes.z, no.z)};
}

template <int kCount>
inline Vec3s load(const Columns<kCount>& from, int i) {
  return {load(&from.x[i]), load(&from.y[i]), load(&from.z[i])};
}

template <int kCount>
inline void store(const Vec3s& a, Columns<kCount>& to, int i) {
  store(a.x, &to.x[i]);
  store(a.y, &to.y[i]);
  store(a.z, &to.z[i]);
}

struct Rays {
  Vec3s origin;
  Vec3s direction;
};

inline Vec3s point_at(const Rays& rays, Floats distance) {
  return rays.origin + distance * rays.direction;
}

/// The shortest way to each point from the segment that leads `along` from `start`.
inline Vec3s away_from(Vec3 start, Vec3 along, const Vec3s& point) {
  const Vec3s offset = point - start;
  const Floats share = dot(offset, (1 / std::max(dot(along, along), 1e-12F)) * along);
  return offset - clamp(share, 0, 1) * along;
}

inline Colors light_from(const Lamp& lamp, const Vec3s& point, const Vec3s& normal) {
  const Vec3s way = lamp.position - point;
  const Floats square = dot(way, way);
  return (max(dot(way, normal), 0) / (square * sqrt(square))) * lamp.power;
}

/// Noise for textures: a number in [0, 1) that is fixed for each cell of a grid. `i`, `j` and
/// `more_salt`, which is added to `salt`, are whole numbers.
inline Floats cell_noise(Floats i, Floats j, std::uint32_t salt, Floats more_salt = 0) {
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
