#include "exports/formats.hpp"

namespace ocellus {
namespace {

/// For each label.
std::array<Hits, kMaxColors + 1> hits_of(const Palette& palette, const Classifier& classify) {
  std::array<Hits, kMaxColors + 1> hits;
  double total = 0;
  const auto tally = [&](std::span<const Rgb> samples, Label own) {
    total += static_cast<double>(samples.size());
    for (const Rgb sample : samples) {
      const Label given = classify(sample);
      ++(given == own ? hits[given].found : hits[given].stray);
    }
  };
  tally(palette.background, kUnknown);
  for (const LearnedColor& color : palette.colors) tally(color.samples, color.label);
  for (const LearnedColor& color : palette.colors) {
    const auto own = static_cast<double>(color.samples.size());
    hits[color.label].found /= std::max(own, 1.0);
    hits[color.label].stray /= std::max(total - own, 1.0);
  }
  return hits;
}

double percent(double share, int decimals) { return rounded(100 * share, decimals); }

}  // namespace

std::vector<ClassScore> score_classes(const Palette& palette, const Classifier& classify) {
  const auto table = hits_of(palette, [&](Rgb color) { return palette.table[color]; });
  const auto file = hits_of(palette, classify);
  std::vector<ClassScore> scores;
  for (const LearnedColor& color : palette.colors) {
    if (color.samples.empty()) continue;
    scores.push_back({color.label, table[color.label], file[color.label]});
  }
  return scores;
}

std::string scores_text(const Field& field, std::span<const ClassScore> scores) {
  if (scores.empty()) return "";
  std::size_t width = 5;
  for (const ClassScore& score : scores) width = std::max(width, field.name_of(score.label).size());
  std::string text = fmt::format(
      "{0:{1}}  its samples found, %   others taken, %\n"
      "{2:{1}}  profile  file   loss   profile    file\n",
      "", width, "class");
  for (const ClassScore& score : scores) {
    text += fmt::format("{:{}}  {:7.1f} {:5.1f} {:6.1f}   {:7.2f} {:7.2f}\n",
                        field.name_of(score.label), width, percent(score.table.found, 1),
                        percent(score.file.found, 1), percent(score.loss(), 1),
                        percent(score.table.stray, 2), percent(score.file.stray, 2));
  }
  return text;
}

Json exports::scores_json(const Field& field, std::span<const ClassScore> scores) {
  const auto hits_json = [](const Hits& hits) {
    return Json{{"found", percent(hits.found, 2)}, {"stray", percent(hits.stray, 2)}};
  };
  Json classes = Json::object();
  for (const ClassScore& score : scores) {
    classes[std::string(field.name_of(score.label))] = {{"profile", hits_json(score.table)},
                                                        {"file", hits_json(score.file)},
                                                        {"loss", percent(score.loss(), 2)}};
  }
  return classes;
}

}  // namespace ocellus
