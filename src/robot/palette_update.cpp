#include "palette_update.hpp"

#include <algorithm>

#include "ocellus/calibrate/carry_over.hpp"
#include "ocellus/color/palette_fit.hpp"

namespace ocellus {
namespace {

template <class Test>
std::vector<Label> classes_where(const Field& field, const Test& holds) {
  std::vector<Label> labels;
  for (std::size_t label = 1; label <= field.colors.size(); ++label) {
    if (holds(static_cast<Label>(label))) labels.push_back(static_cast<Label>(label));
  }
  return labels;
}

std::vector<Label> all_but(const Field& field, std::span<const Label> some) {
  return classes_where(field, [&](Label label) { return std::ranges::count(some, label) == 0; });
}

std::vector<Signature> signatures_of(const FrameStore& store, std::span<const int> frames,
                                     const Mask& hidden) {
  SignatureMeter meter(pick(hidden, store.scale()));
  std::vector<Signature> signatures(std::min<std::size_t>(frames.size(), kMostSignatures));
  for (std::size_t i = 0; i < signatures.size(); ++i) {
    const int frame = frames[i * frames.size() / signatures.size()];
    signatures[i] = meter.sample(view_of(store.frames()[frame].sharp));
  }
  return signatures;
}

// Appends the earlier palettes that are of other lights than the new ones.
void keep_other_lights(const Profile& previous, const CalibrationOptions& options,
                       std::vector<Palette>& palettes, Calibration& calibration) {
  const Profile& profile = calibration.profile;
  if (previous.field.colors != profile.field.colors ||
      previous.camera.size != profile.camera.size) {
    if (previous.other_palettes.empty()) return;
    calibration.problems.push_back(
        {"lights_dropped",
         fmt::format(
             "The profile's {} lights were for other classes or another frame size, so they "
             "do not hold for these frames. The profile's backup still has them.",
             previous.palette_count())});
    return;
  }
  const Label floor = profile.field.floor.color;
  std::vector<std::vector<LearnedColor>> fresh(palettes.size());
  std::ranges::transform(palettes, fresh.begin(), &Palette::colors);
  int dropped = 0;
  for (int i = 0; i < previous.palette_count(); ++i) {
    Palette palette = previous.palette_at(i);
    const auto is_same_light = [&](const std::vector<LearnedColor>& colors) {
      return size_of(shift_between(palette.colors, colors, floor)) < 1;
    };
    if (std::ranges::any_of(fresh, is_same_light)) continue;
    if (palettes.size() == Profile::kMostPalettes) {
      ++dropped;
      continue;
    }
    const bool can_refit = std::ranges::none_of(
        palette.colors, [](const LearnedColor& color) { return color.samples.empty(); });
    if (can_refit && carry_over(fresh, floor, palette.colors)) {
      Palette fitted = fit_palette(std::move(palette.colors), palette.background,
                                   options.color_method, options.seed, *options.executor);
      palette.colors = std::move(fitted.colors);
      palette.table = std::move(fitted.table);
    }
    calibration.lights.push_back({.unseen = classes_where(profile.field, [&](Label label) {
                                    return palette.find(label) == nullptr;
                                  })});
    palettes.push_back(std::move(palette));
  }
  if (dropped == 0) return;
  calibration.problems.push_back(
      {"lights_dropped",
       fmt::format(
           "A profile holds at most {} lights, so the oldest {} dropped. The profile's backup "
           "still has all that it held.",
           Profile::kMostPalettes, dropped == 1 ? "was" : fmt::format("{} were", dropped))});
}

}  // namespace

// Classes are matched by name and word, as the field file may have been edited.
std::vector<std::vector<LearnedColor>> colors_that_carry_over(const Profile& previous,
                                                              const Field& field) {
  std::vector<std::vector<LearnedColor>> lights(previous.palette_count());
  for (int i = 0; i < previous.palette_count(); ++i) {
    for (LearnedColor color : previous.palette_at(i).colors) {
      const auto same = std::ranges::find(field.colors, previous.field.colors[color.label - 1]);
      if (same == field.colors.end()) continue;
      color.label = static_cast<Label>(same - field.colors.begin() + 1);
      lights[i].push_back(std::move(color));
    }
  }
  return lights;
}

void update_palettes(const FrameStore& store, ColorLearning colors,
                     const CalibrationOptions& options, const Profile& previous,
                     Calibration& calibration) {
  Profile& profile = calibration.profile;
  std::vector<Palette> palettes;
  for (LightLearning& light : colors.lights) {
    light.palette.signatures = signatures_of(store, light.frames, profile.camera.hidden);
    palettes.push_back(std::move(light.palette));
    for (int& frame : light.frames) frame = store.frames()[frame].number;
    calibration.lights.push_back({light.frames, light.seen, all_but(profile.field, light.seen)});
  }
  keep_other_lights(previous, options, palettes, calibration);
  for (std::size_t i = 1; i < palettes.size(); ++i) {
    calibration.lights[i].shift =
        shift_between(palettes[0].colors, palettes[i].colors, profile.field.floor.color);
  }
  profile.palette = std::move(palettes.front());
  std::move(palettes.begin() + 1, palettes.end(), std::back_inserter(profile.other_palettes));

  calibration.learned = classes_where(profile.field, [&](Label label) {
    return std::ranges::any_of(calibration.lights, [&](const CalibratedLight& light) {
      return std::ranges::count(light.learned, label) > 0;
    });
  });
  calibration.unseen = all_but(profile.field, calibration.learned);
}

}  // namespace ocellus
