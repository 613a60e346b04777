#include "ocellus/optics/parameters.hpp"

#include <algorithm>
#include <ranges>

namespace ocellus {
namespace {

// Far beyond any camera, yet safe to multiply and divide by.
constexpr double kLargest = 1e12;
constexpr double kSmallest = 1e-12;

constexpr std::size_t kMaxProfilePoints = 10'000;
constexpr std::size_t kMaxCurvePoints = 64;
constexpr std::size_t kMaxDents = 32;

bool is_bounded(double value) { return std::abs(value) <= kLargest; }
bool is_bounded(Vec2 point) { return is_bounded(point.x) && is_bounded(point.y); }
template <std::ranges::range List>
bool is_bounded(const List& list) {
  return std::ranges::all_of(list, [](const auto& item) { return is_bounded(item); });
}

/// Keeps the first rule that is broken.
class Rules {
 public:
  void require(bool holds, std::string_view name, std::string_view should) {
    if (!holds && result_) result_ = fail("bad_optics", "{} should {}", name, should);
  }
  void positive(std::string_view name, double value) {
    require(value >= kSmallest, name, "be above 0");
  }
  [[nodiscard]] const Result<>& result() const { return result_; }

 private:
  Result<> result_;
};

template <class Lens>
void check(const Lens& lens, Rules& rules) {
  rules.positive("fx", lens.intrinsics.fx);
  rules.positive("fy", lens.intrinsics.fy);
  if constexpr (requires { lens.xi; }) rules.require(lens.xi > -1, "xi", "be above -1");
  if constexpr (requires { lens.alpha; })
    rules.require(std::abs(lens.alpha) <= 1, "alpha", "be from -1 to 1");
  if constexpr (requires { lens.beta; }) rules.positive("beta", lens.beta);
  if constexpr (requires { lens.depth; }) {
    rules.require(!lens.depth.empty() && lens.depth.size() <= Polynomial::kMaxTerms &&
                      lens.depth[0] >= kSmallest,
                  "depth",
                  fmt::format("have 1 to {} terms, the first above 0", Polynomial::kMaxTerms));
  }
}

void check(const ProfiledMirror& mirror, Rules& rules) {
  rules.positive("focal", mirror.focal);
  rules.positive("distance", mirror.distance);
  const std::vector<double>& radii = mirror.radii;
  const auto too_close = [](double inner, double outer) { return outer - inner < kSmallest; };
  rules.require(radii.size() >= 2 && radii.size() <= kMaxProfilePoints && radii[0] == 0 &&
                    std::ranges::adjacent_find(radii, too_close) == radii.end(),
                "radii", fmt::format("be 2 to {} numbers that rise from 0", kMaxProfilePoints));
  rules.require(mirror.heights.size() == radii.size(), "heights", "be as many as the radii");
  rules.require(mirror.slopes.size() == radii.size(), "slopes", "be as many as the radii");
  const auto is_in_view = [&](double height) { return mirror.distance + height >= kSmallest; };
  rules.require(std::ranges::all_of(mirror.heights, is_in_view), "heights",
                "keep the mirror in front of the lens");
}

void check(const FreeForm& mirror, Rules& rules) {
  rules.positive("radius", mirror.radius);
  const auto is_curve = [](const std::vector<double>& points) {
    return points.size() >= 4 && points.size() <= kMaxCurvePoints;
  };
  rules.require(is_curve(mirror.angles), "angles",
                fmt::format("be 4 to {} numbers", kMaxCurvePoints));
  for (const auto& [name, dents] : {std::pair{"lift", &mirror.lift}, {"swing", &mirror.swing}}) {
    rules.require(
        dents->size() <= kMaxDents && std::ranges::all_of(*dents, is_curve), name,
        fmt::format("be at most {} lists of 4 to {} numbers", kMaxDents, kMaxCurvePoints));
  }
}

}  // namespace

Vec2 centre_of(const Optics& optics) {
  return std::visit(
      [](const auto& model) {
        if constexpr (requires { model.intrinsics; }) {
          return model.intrinsics.centre;
        } else {
          return model.centre;
        }
      },
      optics);
}

void move_in_image(Optics& optics, Vec2 shift, double zoom) {
  const auto move = [&]<class Member>(std::string_view name, Member& member) {
    if constexpr (std::same_as<Member, Vec2>) {
      member = member + shift;
    } else if constexpr (std::same_as<Member, double>) {
      constexpr auto kInPixels =
          std::to_array<std::string_view>({"fx", "fy", "skew", "focal", "radius"});
      if (std::ranges::count(kInPixels, name) > 0) member *= zoom;
    }
  };
  std::visit([&](auto& model) { for_each_parameter(model, move); }, optics);
}

Result<> check_optics(const Optics& optics) {
  Rules rules;
  std::visit(
      [&](const auto& model) {
        for_each_parameter(model, [&](std::string_view name, const auto& value) {
          rules.require(is_bounded(value), name, "be finite, and within 1e12 of 0");
        });
        check(model, rules);
      },
      optics);
  return rules.result();
}

}  // namespace ocellus
