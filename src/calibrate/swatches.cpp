#include "swatches.hpp"

#include <algorithm>

namespace ocellus {

Swatches::Swatches(const Survey& survey) : balance_(survey.balance()) {
  for (const Label label : {survey.floor(), survey.line(), survey.wall()}) {
    if (survey.typical[label]) ground_.push_back(balance_(*survey.typical[label]));
  }
  for (const Rgb color : survey.swatches) {
    shades_.push_back(balance_(color));
    from_ground_.push_back(from_ground(shades_.back()));
  }
}

float Swatches::from_ground(Shade shade) const {
  float nearest = 2;
  for (const Shade other : ground_) {
    nearest = std::min(nearest, contrast_with_blend(shade, ground_.front(), other));
  }
  return nearest;
}

bool Swatches::has_paint(std::size_t swatch, const Paint& paint) const {
  return paint.distance(shades_[swatch]) < 1 &&
         contrast(shades_[swatch], paint.typical()) < 1.2F * from_ground_[swatch];
}

}  // namespace ocellus
