#include "ocellus/color/palette_fit.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "ocellus/color/density.hpp"
#include "ocellus/color/shade.hpp"

namespace ocellus {
namespace {

// What differs between our method and the published one.
struct Recipe {
  ColorPoint (*point_of)(Rgb);
  Gaussian::Channels channels;
  float varied_share;  // Of each class's probability, the part given to light that was not seen.
  bool weighted;       // Whether classes have weights and compete with a background.
};

ColorPoint shade_point(Rgb color) {
  constexpr float kChromaBin = 0.025F;
  constexpr float kLightBin = 0.08F;
  const Shade shade = shade_of(color);
  return {shade.u / kChromaBin, shade.v / kChromaBin, shade.light / kLightBin};
}

ColorPoint ycbcr_point(Rgb color) {
  constexpr float kBin = 4;
  const float luma = 0.299F * color.r + 0.587F * color.g + 0.114F * color.b;
  return {luma / kBin, 0.564F * (color.b - luma) / kBin, 0.713F * (color.r - luma) / kBin};
}

constexpr Recipe kShadingAware{shade_point, Gaussian::Channels::kCorrelated, 0.15F, true};
constexpr Recipe kPublished{ycbcr_point, Gaussian::Channels::kIndependent, 0, false};

constexpr float kSeenBlur = 0.7F;
constexpr float kVariedBlur = 1.3F;
constexpr double kFitTestLevel = 0.05;
// Per bin. Without it the first colour learned would claim the whole cube.
constexpr float kLeastDensity = 3e-7F;

// The same paint in other light: shade or glare, a tinted lamp, a sheen, a clipped channel.
std::vector<Rgb> vary_light(std::span<const Rgb> samples, Random& random) {
  constexpr std::size_t kCount = 12000;
  std::vector<Rgb> varied(kCount);
  for (std::size_t i = 0; i < kCount; ++i) {
    const Rgb sample = samples[i % samples.size()];
    const double spread = i % 4 == 0 ? 2 : 1;  // Long tails, for light that is very different.
    const double gain = std::exp(random.normal(-0.05, 0.22 * spread));
    const double sheen = std::max(random.normal(-0.03, 0.09 * spread), -0.3) *
                         std::max({sample.r, sample.g, sample.b});
    const auto vary = [&](std::uint8_t level) {
      const double lit = gain * (level * (1 + random.normal(0, 0.03 * spread)) + sheen);
      return static_cast<std::uint8_t>(std::clamp(lit + 0.5, 0.0, 255.0));
    };
    varied[i] = {vary(sample.r), vary(sample.g), vary(sample.b)};
  }
  return varied;
}

std::vector<ColorPoint> points_of(std::span<const Rgb> colors, const Recipe& recipe) {
  std::vector<ColorPoint> points(colors.size());
  std::ranges::transform(colors, points.begin(), recipe.point_of);
  return points;
}

ColorModelKind choose_kind(std::span<const Rgb> samples, ColorMethod method, const Recipe& recipe,
                           Random& random) {
  if (method == ColorMethod::kGaussian) return ColorModelKind::kGaussian;
  if (method == ColorMethod::kHistogram) return ColorModelKind::kHistogram;
  // Both kinds blur their samples, so a flaw finer than the blur is no reason to choose.
  std::vector<ColorPoint> points = points_of(samples, recipe);
  for (ColorPoint& point : points) {
    for (float& value : point) value += random.normal(0, kSeenBlur);
  }
  const Gaussian fit(points, recipe.channels, kSeenBlur / 10);
  return gaussian_fit_p_value(fit, points, random) > kFitTestLevel ? ColorModelKind::kGaussian
                                                                   : ColorModelKind::kHistogram;
}

// The density of one class: a model of what was seen, and a wider one of what might be.
class ClassModel {
 public:
  ClassModel() = default;
  ClassModel(std::span<const Rgb> samples, ColorModelKind kind, const Recipe& recipe,
             Random& random) {
    const auto add = [&](std::span<const Rgb> colors, float share, float blur) {
      const std::vector<ColorPoint> points = points_of(colors, recipe);
      if (kind == ColorModelKind::kGaussian) {
        parts_.push_back({share, Gaussian(points, recipe.channels, blur)});
      } else {
        parts_.push_back({share, Histogram(points, blur)});
      }
    };
    add(samples, 1 - recipe.varied_share, kSeenBlur);
    if (recipe.varied_share > 0) add(vary_light(samples, random), recipe.varied_share, kVariedBlur);
  }

  [[nodiscard]] float density(const ColorPoint& point) const {
    float sum = 0;
    for (const Part& part : parts_) {
      sum += part.share * std::visit([&](const auto& fit) { return fit.density(point); }, part.fit);
    }
    return sum;
  }

 private:
  struct Part {
    float share;
    std::variant<Gaussian, Histogram> fit;
  };
  std::vector<Part> parts_;
};

}  // namespace

Rgb median_color(std::span<const Rgb> samples) {
  std::vector<Rgb> sorted(samples.begin(), samples.end());
  const auto middle = sorted.begin() + std::ssize(sorted) / 2;
  const auto median = [&](std::uint8_t Rgb::* channel) {
    std::ranges::nth_element(sorted, middle, {}, channel);
    return (*middle).*channel;
  };
  return {median(&Rgb::r), median(&Rgb::g), median(&Rgb::b)};
}

Palette fit_palette(std::vector<LearnedColor> colors, std::vector<Rgb> background,
                    ColorMethod method, std::uint64_t seed, Executor& executor) {
  const Recipe& recipe = method == ColorMethod::kPublished ? kPublished : kShadingAware;
  const int count = static_cast<int>(colors.size());
  std::vector<ClassModel> models(count + 1);  // The last is the background's.
  executor.for_each(count + 1, [&](int i) {
    Random random(seed + i);
    if (i < count) {
      colors[i].typical = median_color(colors[i].samples);
      colors[i].model = choose_kind(colors[i].samples, method, recipe, random);
      models[i] = ClassModel(colors[i].samples, colors[i].model, recipe, random);
    } else if (recipe.weighted && !background.empty()) {
      models[i] = ClassModel(background, ColorModelKind::kHistogram, recipe, random);
    }
  });

  const auto classify = [&](Rgb color) {
    const ColorPoint point = recipe.point_of(color);
    Label best = kUnknown;
    double best_score = 0;
    for (int i = 0; i < count; ++i) {
      const float density = models[i].density(point);
      const double score = recipe.weighted ? colors[i].weight * density : density;
      if (density >= kLeastDensity && score > best_score) {
        best = colors[i].label;
        best_score = score;
      }
    }
    return best != kUnknown && best_score > models[count].density(point) ? best : kUnknown;
  };
  ColorTable table;
  constexpr int kSlices = 64;
  constexpr std::size_t kSlice = ColorTable::kCells / kSlices;
  executor.for_each(kSlices, [&](int slice) {
    for (std::size_t cell = slice * kSlice; cell < (slice + 1) * kSlice; ++cell) {
      table.cells()[cell] = classify(ColorTable::color_of(cell));
    }
  });
  return {std::move(colors), std::move(background), std::move(table)};
}

}  // namespace ocellus
