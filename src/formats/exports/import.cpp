#include <fmt/format.h>

#include "exports/formats.hpp"
#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/field/description.hpp"

namespace ocellus {
namespace {

/// A label for each of the file's classes.
std::vector<Label> labels_in(const Field& field, const Thresholds& thresholds) {
  std::vector<Label> labels;
  for (const Thresholds::Class& each : thresholds.classes) {
    const Label label = exports::label_named(field, each.name);
    // ssl-vision's `green` is a marker, whatever the colour of the floor.
    const bool marker_as_floor = thresholds.format == ColorFormat::kSslVision &&
                                 label == field.floor.color && each.name != "field";
    labels.push_back(marker_as_floor ? kUnknown : label);
  }
  return labels;
}

/// Stands in for the samples of a class that the camera has not been seen to show.
std::vector<Rgb> colors_of(Label label, const ColorTable& table) {
  constexpr std::size_t kMost = 1000;
  std::vector<Rgb> colors;
  for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
    if (table.cells()[cell] == label) colors.push_back(ColorTable::color_of(cell));
  }
  Random(label).shuffle(std::span(colors));
  colors.resize(std::min(colors.size(), kMost));
  return colors;
}

Palette repainted(Palette palette, std::span<const Label> taken, const Classifier& classify) {
  for (std::size_t cell = 0; Label & label : palette.table.cells()) {
    const Label given = classify(ColorTable::color_of(cell++));
    if (given != kUnknown || std::ranges::count(taken, label) > 0) label = given;
  }
  for (const Label label : taken) {
    if (palette.find(label) != nullptr) continue;
    std::vector<Rgb> samples = colors_of(label, palette.table);
    if (samples.empty()) continue;
    const Rgb typical = median_color(samples);
    palette.colors.push_back({label, ColorModelKind::kHistogram, typical, std::move(samples)});
  }
  std::ranges::sort(palette.colors, {}, &LearnedColor::label);
  if (palette.background.empty()) palette.background = colors_of(kUnknown, palette.table);
  return palette;
}

}  // namespace

std::string_view likely_preset(const Thresholds& thresholds) {
  if (thresholds.format == ColorFormat::kSslVision) return "ssl-b";
  return std::ranges::min({"rcj-2026", "ssl-b", "vsss"}, {}, [&](const char* name) {
    return std::ranges::count(labels_in(preset_field(name).value(), thresholds), kUnknown);
  });
}

Result<ColorImport> with_thresholds(Profile profile, const Thresholds& thresholds, int light) {
  if (const Result<> held = exports::check_light(profile, light); !held) return fail(held.error());
  const std::vector<Label> labels = labels_in(profile.field, thresholds);
  const std::vector<std::string> names = class_names(profile.field);
  const std::string known = fmt::to_string(fmt::join(std::span(names).subspan(1), ", "));

  ColorImport imported;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] == kUnknown) {
      imported.problems.push_back(
          {"class_left_out", fmt::format("{} is left out, as the field's classes are {}",
                                         compact(thresholds.classes[i].name), known)});
    } else if (std::ranges::count(imported.taken, labels[i]) == 0) {
      imported.taken.push_back(labels[i]);
    } else {
      imported.problems.push_back(
          {"classes_joined", fmt::format("{} is taken as more of '{}'",
                                         compact(thresholds.classes[i].name), names[labels[i]])});
    }
  }
  if (imported.taken.empty()) {
    return fail("no_such_class", "the field has no class {}; in the file, name each one of {}",
                compact(thresholds.classes.empty() ? "" : thresholds.classes.front().name), known);
  }

  const Classifier classify = [&](Rgb color) {
    const Levels levels = thresholds.space.levels_of(color);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (labels[i] != kUnknown && thresholds.classes[i].holds(levels)) return labels[i];
    }
    return kUnknown;
  };
  imported.scores = score_classes(profile.palette_at(light), classify);
  std::erase_if(imported.scores, [&](const ClassScore& score) {
    return std::ranges::count(imported.taken, score.label) == 0;
  });

  Palette palette = repainted(profile.palette_at(light), imported.taken, classify);
  if (palette.find(profile.field.floor.color) == nullptr) {
    imported.problems.push_back(
        {"no_floor", fmt::format("the floor's class, '{}', is missing, and objects are sought only "
                                 "on the floor; import into a calibrated profile",
                                 profile.field.name_of(profile.field.floor.color))});
  }
  if (!profile.palette.colors.empty() && palette != profile.palette) {
    if (profile.palette_count() == Profile::kMostPalettes) {
      return fail("too_many_lights",
                  "the profile holds {} lights, which is the most, and none is dropped for an "
                  "import; calibrate into a new profile, and import into that",
                  Profile::kMostPalettes);
    }
    profile.other_palettes.insert(profile.other_palettes.begin(), std::move(profile.palette));
  }
  profile.palette = std::move(palette);
  imported.profile = std::move(profile);
  return imported;
}

std::string summary_json(const ColorImport& imported, ColorFormat format) {
  const Field& field = imported.profile.field;
  Json taken = Json::array();
  for (const Label label : imported.taken) taken.push_back(field.name_of(label));
  return compact({{"format", name_of(format)},
                  {"imported", taken},
                  {"lights", imported.profile.palette_count()},
                  {"classes", exports::scores_json(field, imported.scores)},
                  {"problems", problems_json(imported.problems)}}) +
         '\n';
}

}  // namespace ocellus
