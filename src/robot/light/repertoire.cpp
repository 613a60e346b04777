#include "repertoire.hpp"

#include <algorithm>

#include "ocellus/core/statistics.hpp"

namespace ocellus {

Repertoire::Repertoire(const Profile& profile)
    : floor_(profile.field.floor.color),
      steps_(profile.camera.view),
      tint_tolerance_(profile.camera.view == View::kOverhead ? 0.04F : 0.05F) {
  for (int i = 0; i < profile.palette_count(); ++i)
    lights_.push_back(measured(profile.palette_at(i)));
}

Repertoire::Light Repertoire::measured(Palette palette) const {
  Light light{std::make_shared<const Palette>(std::move(palette))};
  while (find_id(light.id)) ++light.id;
  const LearnedColor* const floor = light.palette->find(floor_);
  if (floor == nullptr) return light;
  std::vector<Rgb> plain{floor->typical};
  std::vector<double> levels;
  for (const Rgb sample : floor->samples) {
    if (has_tint_of(sample, floor->typical)) plain.push_back(sample);
    levels.push_back(std::log(sample.r + sample.g + sample.b + 3 * kBlackLevel));
  }
  light.floor = sum_floor(plain).mean();
  light.gauge = FloorGauge(*floor);
  light.floor_spread = static_cast<float>(quantile(levels, 0.9) - quantile(levels, 0.1)) / 2;
  return light;
}

// Beyond 1 it is another light. A table bears more than the least step of brightness.
float Repertoire::distance(int index, LogColor floor) const {
  const LightChange change = lights_[index].gauge.between(lights_[index].floor, floor);
  return std::hypot(change.brightness / (1.7F * steps_.brightness),
                    change.tint() / tint_tolerance_);
}

std::optional<int> Repertoire::match(LogColor floor, float within) const {
  // A calibrated light is the likelier, and if it proves not to be this one, that shows as drift.
  constexpr float kFavour = 0.25F;
  std::optional<int> best;
  float least = within;
  for (int i = 0; i < size(); ++i) {
    const float cost = distance(i, floor) - (is_calibrated(i) ? kFavour : 0);
    if (cost < least) std::tie(best, least) = std::pair(i, cost);
  }
  return best;
}

const Repertoire::Light& Repertoire::anchor_for(LogColor floor) const {
  int best = 0;
  for (int i = 1; i < size(); ++i) {
    if (is_calibrated(i) && distance(i, floor) < distance(best, floor)) best = i;
  }
  return lights_[best];
}

Palette Repertoire::guess_for(LogColor floor) const {
  const Light& anchor = anchor_for(floor);
  return relit(*anchor.palette, shift_between(anchor.floor, floor));
}

int Repertoire::add(Palette palette, LogColor floor) {
  constexpr int kLeastRoom = 3;
  int oldest = 0;
  int learned = 0;
  for (int i = 1; i < size(); ++i) {
    if (is_calibrated(i)) continue;
    if (learned++ == 0 || lights_[i].used_at < lights_[oldest].used_at) oldest = i;
  }
  if (size() >= Profile::kMostPalettes && learned >= kLeastRoom) remove(oldest);
  palette.learned_in_play = true;
  lights_.push_back(measured(std::move(palette)));
  lights_.back().floor = floor;
  return size() - 1;
}

void Repertoire::replace(int index, std::shared_ptr<const Palette> palette) {
  lights_[index].palette = std::move(palette);
}

bool Repertoire::repeats_calibration(int index) const {
  constexpr float kPlainly = 0.8F;
  const LogColor floor = lights_[index].floor;
  return distance(static_cast<int>(&anchor_for(floor) - lights_.data()), floor) < kPlainly;
}

void Repertoire::remove(int index) { lights_.erase(lights_.begin() + index); }

int Repertoire::find(const std::shared_ptr<const Palette>& palette) const {
  const auto found = std::ranges::find(lights_, palette, &Light::palette);
  return found == lights_.end() ? 0 : static_cast<int>(found - lights_.begin());
}

std::optional<int> Repertoire::find_id(int id) const {
  const auto found = std::ranges::find(lights_, id, &Light::id);
  return found == lights_.end() ? std::nullopt : std::optional(found - lights_.begin());
}

void Repertoire::store(Profile& profile) const {
  profile.palette = *lights_.front().palette;
  profile.other_palettes.clear();
  for (int i = 1; i < std::min(size(), Profile::kMostPalettes); ++i) {
    profile.other_palettes.push_back(*lights_[i].palette);
  }
}

}  // namespace ocellus
