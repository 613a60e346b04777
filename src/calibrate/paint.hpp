#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ocellus/color/shade.hpp"
#include "ocellus/field/field.hpp"

// Rough notions of colour, which find the first samples. The learned models then take over.
namespace ocellus {

/// How different two colours look, with light counting for less than paint.
[[nodiscard]] float contrast(Shade a, Shade b);

/// In grey levels.
[[nodiscard]] float distance_between(Rgb a, Rgb b);

/// The angle from one hue to another, in radians.
[[nodiscard]] float turn_between(Shade a, Shade b);

/// The contrast with the nearest blend of two colours.
[[nodiscard]] float contrast_with_blend(Shade color, Shade one, Shade other);

/// The colours that one paint may plausibly take across a frame.
class Paint {
 public:
  explicit Paint(Shade typical);

  [[nodiscard]] Shade typical() const { return typical_; }

  /// Below 1 for a colour that may be this paint.
  [[nodiscard]] float distance(Shade color) const;

 private:
  Shade typical_;
  float hue_u_ = 1;
  float hue_v_ = 0;
  float across_;
  float paler_;
  float sheen_;
  float deeper_;
  float light_;
};

struct WeightedShade {
  Shade shade;
  float weight = 1;
};

/// The commonest paints among the colours, commonest first. None lies within `spacing` of an
/// earlier one, as `Paint::distance` measures it, and none has less than `least_weight`.
[[nodiscard]] std::vector<Paint> commonest_paints(std::span<const WeightedShade> colors, int most,
                                                  float spacing, float least_weight);

/// Undoes the tint of the light, the camera's exposure and any haze, so that colour words can be
/// applied.
struct Balance {
  float red = 1;
  float green = 1;
  float blue = 1;
  float vividness = 1;

  [[nodiscard]] Shade operator()(Rgb color) const {
    const Shade shade = shade_of(red * color.r, green * color.g, blue * color.b);
    return {vividness * shade.u, vividness * shade.v, shade.light};
  }
};

/// What a colour word would look like in white light.
[[nodiscard]] Rgb color_of(const ColorWord& word);

/// What is expected of a class's colour, from its word or from the user's hints.
class Expectation {
 public:
  Expectation(std::string_view word, std::vector<Rgb> hinted)
      : word_(find_color_word(word)), hinted_(std::move(hinted)) {}

  [[nodiscard]] const std::optional<ColorWord>& word() const { return word_; }
  [[nodiscard]] std::span<const Rgb> hinted() const { return hinted_; }

  /// Up to 1 for a colour that is as expected. With no hints it is never 0, since words are loose.
  [[nodiscard]] double fit(Shade color, const Balance& balance) const;

  /// The same, except that with no word a strong colour is likelier, and a word counts for more.
  [[nodiscard]] double fit_as_object(Shade color, const Balance& balance) const;

 private:
  std::optional<ColorWord> word_;
  std::vector<Rgb> hinted_;
};

}  // namespace ocellus
