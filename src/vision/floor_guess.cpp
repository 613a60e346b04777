#include "floor_guess.hpp"

#include <array>

#include "ocellus/core/pixel_rows.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kMostVoters = 128;

struct Voter {
  Rgb color;
  LogColor log;
  float weight;
};

bool is_one_paint(LogColor a, LogColor b) {
  constexpr float kShade = 0.3F;
  constexpr float kCast = 0.2F;
  const LogColor apart = a - b;
  return std::abs(apart.brightness()) < kShade && apart.cast() < kCast;
}

// The commonest paint, if it is common. Those who vote for it lose their say.
std::optional<LogColor> take_commonest(std::span<Voter> voters, float least_weight) {
  constexpr std::size_t kStride = 8;
  LogColor best;
  float most = least_weight;
  for (std::size_t i = 0; i < voters.size(); i += kStride) {
    float weight = 0;
    for (const Voter& voter : voters) {
      if (is_one_paint(voter.log, voters[i].log)) weight += voter.weight;
    }
    if (weight > most) std::tie(best, most) = std::pair(voters[i].log, weight);
  }
  if (most == least_weight) return std::nullopt;
  ColorSum sum;
  for (Voter& voter : voters) {
    if (voter.weight == 0 || !is_one_paint(voter.log, best)) continue;
    sum.add(voter.color);
    voter.weight = 0;
  }
  return sum.mean();
}

// Counts the places where a track leaves plain floor, meets the lines' colour, and soon returns.
class Crossings {
 public:
  Crossings(Label floor, Label line, int widest) : floor_(floor), line_(line), widest_(widest) {}

  void step(Label label) {
    constexpr int kPlain = 4;
    if (label != floor_) {
      if (run_ >= kPlain) std::tie(gap_, has_line_) = std::pair(0, false);
      run_ = 0;
      ++gap_;
      has_line_ = has_line_ || label == line_;
    } else if (++run_ == kPlain && has_line_ && gap_ <= widest_) {
      ++count;
    }
  }

  int count = 0;

 private:
  Label floor_;
  Label line_;
  int widest_;
  int run_ = 0;
  int gap_ = widest_;
  bool has_line_ = false;
};

bool shows_lines(const ImageView& frame, const Mask& hidden, const RelitTable& table, Label floor,
                 Label line) {
  constexpr int kTracks = 12;
  constexpr int kLeastTracks = 4;
  const int step = 1 + std::max(frame.size.width, frame.size.height) / 1000;
  const YuvDecoder decode(frame.range);
  return rows::visit(frame.format, [&]<class Row>(std::type_identity<Row>) {
    int tracks = 0;
    for (const bool is_row : {false, true}) {
      const int length = is_row ? frame.size.width : frame.size.height;
      const int breadth = is_row ? frame.size.height : frame.size.width;
      for (int i = 0; i < kTracks; ++i) {
        const int level = breadth * (2 * i + 1) / (2 * kTracks);
        Crossings crossings(floor, line, length / step / 12);
        for (int along = 0; along < length; along += step) {
          const auto [x, y] = is_row ? std::pair(along, level) : std::pair(level, along);
          const bool shows = hidden.empty() || hidden(x, y) == 0;
          crossings.step(shows ? table[decode(Row(frame, y)[x])] : kUnknown);
        }
        if (crossings.count > 0) ++tracks;
      }
    }
    return tracks >= kLeastTracks;
  });
}

}  // namespace

std::optional<LogColor> guess_floor(const ImageView& frame, const Mask& hidden,
                                    const LightProbes& probes, std::span<const Rgb> colors,
                                    const Palette& palette, const Field& field) {
  constexpr int kGuesses = 3;
  constexpr float kLeastShare = 0.15F;
  const Label floor = field.floor.color;
  const Label line = field.lines ? field.lines->color : floor;
  if (line == floor || palette.find(line) == nullptr) return std::nullopt;
  std::array<Voter, kMostVoters> room;
  const std::span voters = std::span(room).first(std::min(room.size(), colors.size()));
  float total = 0;
  for (std::size_t i = 0; i < voters.size(); ++i) {
    voters[i] = {colors[i], log_of(colors[i]), probes.floor_odds(i)};
    total += voters[i].weight;
  }
  const LogColor known = log_of(palette.find(floor)->typical);
  for (int i = 0; i < kGuesses; ++i) {
    const std::optional<LogColor> guess = take_commonest(voters, kLeastShare * total);
    if (!guess) break;
    const LogColor shift = shift_between(known, *guess);
    if (size_of(shift) < 1) break;
    // A robot often faces a wall. Only a floor that has kept its tint can be as dark as one.
    constexpr float kKeptTint = 0.25F;
    const bool like_wall = field.walls && palette.table[color_of(*guess)] == field.walls->color;
    if (like_wall && shift.cast() > kKeptTint) continue;
    if (could_be_light(shift) && shows_lines(frame, hidden, {palette.table, shift}, floor, line)) {
      return guess;
    }
  }
  return std::nullopt;
}

}  // namespace ocellus
