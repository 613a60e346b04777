#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>

#include "ocellus/color/palette_fit.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/core/ramp.hpp"
#include "spots.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kMostLots = 40;

// About 1 for the same paper at two ends of the field. Hue is what holds best.
double unlikeness(Shade a, Shade b) {
  const double strength = std::min(a.saturation(), b.saturation()) + 0.01;
  return std::sqrt(squared(turn_between(a, b) / (12 * kDegree + 0.03 / strength)) +
                   squared((a.saturation() - b.saturation()) / 0.2) +
                   squared((a.light - b.light) / 0.7));
}

// Spots of one colour in one role, from all frames.
struct Lot {
  std::vector<std::size_t> spots;
  Rgb color;
  Shade shade;
  double weight = 0;
  double as_team = 0;
  double as_identity = 0;
  double as_ball = 0;
  double leeway = 1;             // Small patches take on the tint of their neighbours.
  std::vector<double> gain;      // By label: the log odds against being clutter.
  std::bitset<kMostLots> foils;  // Lots that it was plainly unlike on one and the same tag.
  Label label = kUnknown;
};

double strength_of(const Spot& spot) {
  return std::max({spot.as_team, spot.as_identity, spot.as_ball});
}

// A black floor lends the lines no tint, so they are wholly believed. With no lines, the floor is
// the only grey there is.
Balance balance_for(const Survey& survey) {
  Balance balance = survey.balance();
  balance.vividness = 1;
  const auto is_grey = [&](Label label) {
    const std::optional<ColorWord>& word = survey.expected[label].word();
    return survey.typical[label] && word && word->saturation == 0;
  };
  if (!is_grey(survey.floor())) return balance;
  const Rgb grey = *survey.typical[is_grey(survey.line()) ? survey.line() : survey.floor()];
  const auto gain = [&](float level) {
    return (balance.green * grey.g + kDarkLevel / 2) / (level + kDarkLevel / 2);
  };
  balance.red *= gain(balance.red * grey.r);
  balance.blue *= gain(balance.blue * grey.b);
  return balance;
}

std::vector<Lot> sort_into_lots(std::span<const Spot> spots, const Balance& balance) {
  constexpr double kSameLot = 0.7;
  const auto role = [](const Spot& spot) {
    return spot.as_ball == strength_of(spot) ? 0 : spot.as_identity == strength_of(spot) ? 1 : 2;
  };
  std::vector<Lot> lots;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    const Shade shade = balance(spots[i].color);
    const auto distance = [&](const Lot& lot) {
      return role(spots[lot.spots.front()]) == role(spots[i]) ? unlikeness(shade, lot.shade)
                                                              : kSameLot;
    };
    auto lot = std::ranges::min_element(lots, {}, distance);
    if (lot == lots.end() || distance(*lot) >= kSameLot) {
      lot = lots.insert(lots.end(), Lot{.shade = shade});
    }
    lot->spots.push_back(i);
  }
  for (Lot& lot : lots) {
    std::vector<Rgb> colors;
    for (const std::size_t i : lot.spots) {
      colors.push_back(spots[i].color);
      lot.weight += strength_of(spots[i]);
      lot.leeway += 0.6 * ramp(spots[i].samples.size(), 120, 50) / lot.spots.size();
      lot.as_team += spots[i].as_team / lot.spots.size();
      lot.as_identity += spots[i].as_identity / lot.spots.size();
      lot.as_ball += spots[i].as_ball / lot.spots.size();
    }
    lot.color = median_color(colors);
    lot.shade = balance(lot.color);
    // Seeing one thing in every frame is not so much more evidence than seeing it once.
    lot.weight = std::min(lot.weight, std::sqrt(lot.weight));
  }
  std::ranges::stable_sort(lots, std::greater(), &Lot::weight);
  lots.resize(std::min(lots.size(), kMostLots));
  return lots;
}

// Patches side by side have the same light, so there a small difference is one of paper. That parts
// red from pink, and cyan from blue.
void find_foils(std::span<const Spot> spots, const Balance& balance, std::span<Lot> lots) {
  const auto is_foil = [&](const Spot& one, const Spot& other) {
    const double apart = norm(one.centre - other.centre) / (one.radius + other.radius);
    return one.frame == other.frame && apart > 0.7 && apart < 1.6 &&
           std::min(one.radius, other.radius) > 0.55 * std::max(one.radius, other.radius) &&
           unlikeness(balance(one.color), balance(other.color)) > 0.9;
  };
  for (std::size_t a = 0; a < lots.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const bool foils = std::ranges::any_of(lots[a].spots, [&](std::size_t i) {
        return std::ranges::any_of(lots[b].spots,
                                   [&](std::size_t j) { return is_foil(spots[i], spots[j]); });
      });
      lots[a].foils[b] = foils;
      lots[b].foils[a] = foils;
    }
  }
}

// The log of how well a colour suits a word, where `brightest` is the light of the palest paper.
double word_fit(const Lot& lot, const ColorWord& word, double hue_spread, double brightest,
                bool is_dot) {
  const Shade meant = shade_of(color_of(word));
  const double strength = lot.shade.saturation();
  const double lightness = (lot.shade.light - brightest) - (meant.light - std::log(260.0));
  const double paleness = strength - 0.85 * meant.saturation();
  if (word.saturation < 0.2) return -squared(strength / 0.15) / 2 - squared(lightness / 0.5) / 2;

  // Overexposure bleaches the brightest paper.
  const double bleached = ramp(lot.shade.light - brightest, -0.2, -0.08);
  // "Green" is said of twice as many hues as "yellow" is.
  const double breadth = 1 + 0.5 * ramp(std::abs(word.hue - 125), 45, 15) -
                         0.25 * ramp(std::abs(word.hue - 55), 30, 10);
  const double spread = hue_spread * breadth + 0.02 / (strength + 0.01);
  // Thin lines on a carpet are greenish, and a green dot looks grey once they are taken for white.
  const double colourless = ramp(strength, 0.2 - 0.16 * bleached, 0.08 - 0.065 * bleached);
  return -squared(turn_between(lot.shade, meant) / spread) / 2 -
         squared(paleness / (paleness < 0 ? 0.3 + 0.1 * bleached : 0.3)) / 2 -
         squared(lightness / 0.55) / 2 - (is_dot ? 1 : 5) * colourless;
}

void weigh(const Survey& survey, const Balance& balance, double brightest, Lot& lot) {
  // A lone round thing is less of a coincidence than a group.
  constexpr double kClutterAsMarker = -4;
  constexpr double kClutterAsBall = -2.6;
  const Field& field = survey.field;
  const bool rings = field.markers == Markers::kSsl;
  const auto is_team = [&](Label label) {
    return field.name_of(label) == "blue" || field.name_of(label) == "yellow";
  };
  const std::vector<Label> classes = field.object_colors();
  const bool teams_named = std::ranges::any_of(classes, is_team);
  lot.gain.assign(field.colors.size() + 1, -1);
  lot.gain[kUnknown] = 0;
  for (const Label label : classes) {
    const bool is_ball = std::ranges::count(field.movables, label, &Movable::color) > 0;
    if (!is_ball && std::ranges::count(field.landmarks, label, &Landmark::color) > 0) continue;
    double role = std::max(lot.as_team, lot.as_identity);
    if (is_ball) {
      role = lot.as_ball * ramp(lot.as_ball, 0.25, 0.45);
    } else if (is_team(label)) {
      role = rings ? lot.as_team : role;
    } else if (teams_named) {
      // Most teams use pink and green before any other colour.
      const bool usual = field.name_of(label) == "pink" || field.name_of(label) == "green";
      role = lot.as_identity * (rings ? 1 : usual ? 0.6 : 0.3);
    }
    // The more that its place says of a spot, the less its hue need.
    const double hue_spread = (is_ball ? 24 : rings ? 40 : 21) * kDegree;
    const Expectation& expected = survey.expected[label];
    const double fit =
        expected.word() && expected.hinted().empty()
            ? word_fit(lot, *expected.word(), hue_spread, brightest, rings && lot.as_identity > 0.5)
            : std::log(expected.fit_as_object(lot.shade, balance) + 1e-3);
    lot.gain[label] = fit + std::log(role + 1e-4) - (is_ball ? kClutterAsBall : kClutterAsMarker);
  }
}

// There is one ball, or a few alike, so the lesser cases for it are doubly doubtful.
void favour_the_best(Label ball, std::span<Lot> lots) {
  double best = 0;
  for (const Lot& lot : lots) best = std::max(best, lot.gain[ball]);
  for (Lot& lot : lots) lot.gain[ball] -= best - lot.gain[ball];
}

// Lots gain by their classes, and by sharing one exactly if they look alike.
double merit(std::span<const Lot> lots, const Lot& lot) {
  constexpr double kMostDiscord = 4;
  if (lot.label == kUnknown) return 0;
  double sum = lot.weight * lot.gain[lot.label];
  for (const Lot& other : lots) {
    if (&other == &lot || other.label != lot.label) continue;
    // A ball is orange in the shade, and yellow where it clips.
    const double leeway =
        std::min(lot.as_ball, other.as_ball) > 0.5 ? 2 : std::max(lot.leeway, other.leeway);
    const double discord =
        lot.foils[&other - lots.data()]
            ? kMostDiscord
            : std::min(unlikeness(lot.shade, other.shade) / leeway - 1, kMostDiscord);
    sum -= 0.6 * std::min(lot.weight, other.weight) * discord;
  }
  return sum;
}

// Climbs by giving one lot another class, or by moving a whole class to the place of a second,
// which moves on to a third.
void assign(std::vector<Lot>& lots, Label classes) {
  const auto total_merit = [&] {
    double total = 0;
    for (const Lot& lot : lots) total += merit(lots, lot);
    return total;
  };
  double best = total_merit();
  bool improved = true;
  std::vector<Label> before(lots.size());
  const auto attempt = [&](FunctionRef<Label(const Lot&)> relabel) {
    for (std::size_t i = 0; i < lots.size(); ++i) {
      before[i] = std::exchange(lots[i].label, relabel(lots[i]));
    }
    if (const double total = total_merit(); total > best + 1e-9) {
      best = total;
      improved = true;
      return;
    }
    for (std::size_t i = 0; i < lots.size(); ++i) lots[i].label = before[i];
  };
  while (std::exchange(improved, false)) {
    for (const Lot& moved : lots) {
      for (Label label = 0; label <= classes; ++label) {
        if (moved.gain[label] < 0) continue;
        attempt([&](const Lot& lot) { return &lot == &moved ? label : lot.label; });
      }
    }
    for (const Lot& moved : lots) {
      for (Label second = 1; second <= classes; ++second) {
        for (Label third = 0; third <= classes; ++third) {
          const Label first = moved.label;
          if (first == kUnknown || moved.gain[second] < 0) continue;
          attempt([&](const Lot& lot) {
            if (lot.label == first) return second;
            return lot.label == second ? third : lot.label;
          });
        }
      }
    }
  }
}

// Robots stay on the field, so a marker colour that hardly recurs is a cable or a sleeve.
void drop_strays(const Survey& survey, std::span<const Spot> spots, std::span<Label> labels) {
  std::vector<double> evidence(survey.typical.size());
  for (std::size_t i = 0; i < spots.size(); ++i) {
    evidence[labels[i]] +=
        std::max(strength_of(spots[i]), spots[i].as_identity > 0.3 ? spots[i].roundness : 0);
  }
  const double least = std::clamp(0.4 * survey.sketches.size(), 0.6, 2.5);
  for (Label& label : labels) {
    if (evidence[label] < least &&
        std::ranges::count(survey.field.movables, label, &Movable::color) == 0) {
      label = kUnknown;
    }
  }
}

}  // namespace

std::vector<Label> name_spots(const Survey& survey, std::span<const Spot> spots) {
  const Balance balance = balance_for(survey);
  std::vector<Lot> lots = sort_into_lots(spots, balance);
  double brightest = 0;
  for (const Lot& lot : lots) {
    if (lot.weight >= 0.5 * lots.front().weight) {
      brightest = std::max<double>(brightest, lot.shade.light);
    }
  }
  for (Lot& lot : lots) weigh(survey, balance, brightest, lot);
  for (const Movable& ball : survey.field.movables) favour_the_best(ball.color, lots);
  const auto classes = static_cast<Label>(survey.field.colors.size());
  assign(lots, classes);
  if (survey.field.markers == Markers::kVsss) {
    // Only now, as the climb passes through states in which foils share a class.
    find_foils(spots, balance, lots);
    assign(lots, classes);
  }

  std::vector<Label> labels(spots.size());
  for (const Lot& lot : lots) {
    for (const std::size_t i : lot.spots) labels[i] = lot.label;
  }
  drop_strays(survey, spots, labels);
  return labels;
}

}  // namespace ocellus
