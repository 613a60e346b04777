#include <fmt/format.h>

#include <algorithm>

#include "ocellus/vision/target.hpp"
#include "stages.hpp"

namespace ocellus {
namespace {

class Diagnosis {
 public:
  Diagnosis(const Survey& survey, const ColorLearning& learning, const LightLearning& light)
      : survey_(survey),
        field_(survey.field),
        learning_(learning),
        light_(light),
        targets_(targets_of(field_, survey.view)) {}

  std::vector<Problem> run() && {
    if (survey_.view == View::kMirror && !learning_.body_centre) {
      add("no_body",
          "The robot was not found in the middle of the mirror, so its parts may pass for objects. "
          "Save frames from a few open places on the field, or give --view forward if there is no "
          "mirror.");
    }
    if (field_.markers != Markers::kNone && !survey_.shows_markers()) {
      add("markers_not_learned",
          "Robots' markers are recognised only from above, and could pass for the ball. So only "
          "the floor, lines and walls were learned unaided; give --hints for any other class, or "
          "--view overhead if the camera does look down on the field.");
    }
    check_floor();
    check_shared_classes();
    for (std::size_t label = 1; label <= field_.colors.size(); ++label) {
      if (!is_seen(label)) explain_unseen(label);
    }
    if (!unworn_.empty()) {
      add("unseen_color",
          "No robot was seen to wear these colours: {}. If one does, add a frame that shows it "
          "standing clear of "
          "the others.",
          fmt::join(unworn_, ", "));
    }
    for (const LearnedColor& color : light_.palette.colors) {
      if (!is_seen(color.label)) continue;
      check_overlap(color);
      check_clipping(color);
    }
    check_guessed_landmarks();
    return std::move(problems_);
  }

 private:
  template <class... Args>
  void add(std::string code, fmt::format_string<Args...> message, Args&&... args) {
    problems_.push_back(fail(std::move(code), message, std::forward<Args>(args)...).value());
  }

  [[nodiscard]] bool is_seen(Label label) const {
    return std::ranges::count(light_.seen, label) > 0;
  }
  [[nodiscard]] std::string_view name(Label label) const { return field_.name_of(label); }

  void check_floor() {
    constexpr int kDark = 35;
    const Rgb floor = *survey_.typical[survey_.floor()];
    const Expectation& expected = survey_.expected[survey_.floor()];
    if (expected.word() && expected.word()->value < 0.3) return;
    if (std::max({floor.r, floor.g, floor.b}) < kDark) {
      add("too_dark",
          "The floor is nearly black in these frames, so noise will drown the colours. Lengthen "
          "the exposure or add light, and save new frames.");
    } else if (expected.word() &&
               expected.fit(survey_.balance()(floor), survey_.balance()) < 0.05) {
      add("odd_floor",
          "What was taken for the floor is not {}: its red, green and blue are {}, {} and {}. "
          "Check the overlays. If they are wrong, check --field and the camera's white balance.",
          field_.colors[survey_.floor() - 1].word, floor.r, floor.g, floor.b);
    }
  }

  void check_shared_classes() {
    const std::vector<Label> own = field_.object_colors();
    for (const Target& target : targets_) {
      if (std::ranges::count(own, target.color) > 0) continue;
      add("shared_color",
          "{} is {}, like the floor, lines or walls, so colour cannot find it. If it has a colour "
          "of its own, give it its own class in the field file.",
          target.name, name(target.color));
    }
  }

  void explain_unseen(Label label) {
    const auto lost =
        std::ranges::find(survey_.lost_to, label, [](const auto& pair) { return pair[0]; });
    const auto target = std::ranges::find(targets_, label, &Target::color);
    const auto saw_it = [&](const LightLearning& other) {
      return std::ranges::count(other.seen, label) > 0;
    };
    if (std::ranges::any_of(learning_.lights, saw_it)) {
      add("carried_color",
          "No {} was seen, so its colour is estimated from another light. Add a frame that shows "
          "it under this one.",
          name(label));
    } else if (light_.palette.find(label) != nullptr) {
      add("kept_color",
          "No {} was seen, so it keeps its colour from the profile before, adjusted to this light. "
          "If the light has changed, add a frame that shows it.",
          name(label));
    } else if (lost != survey_.lost_to.end()) {
      add("too_alike",
          "{} and {} are too alike to tell apart, so {} was not learned. Add a frame with both in "
          "plain view; if that fails, lower the exposure or repaint one.",
          name(label), name((*lost)[1]), name(label));
    } else if (label == survey_.line()) {
      add("unseen_color", "No {} lines were seen. Add a frame with a line close by.", name(label));
    } else if (label == survey_.wall()) {
      add("unseen_color",
          "No {} walls were seen. Add a frame that shows a wall, or leave the walls out of the "
          "field file.",
          name(label));
    } else if (target == targets_.end() && survey_.shows_markers()) {
      unworn_.push_back(name(label));
    } else if (target != targets_.end() &&
               (field_.markers == Markers::kNone || survey_.shows_markers())) {
      add("unseen_color",
          "No {} was seen, so {} will not be found. Add a frame that shows it whole, close by and "
          "with nothing touching it.",
          name(label), target->name);
    }
  }

  // Blurred lines overlap with the floor by nature, and are found by contrast instead.
  void check_overlap(const LearnedColor& color) {
    constexpr double kMostLost = 0.25;
    std::vector<int> votes(field_.colors.size() + 1);
    for (const Rgb sample : color.samples) ++votes[light_.palette.table[sample]];
    votes[color.label] = 0;
    if (color.label == survey_.line()) votes[survey_.floor()] = 0;
    if (color.label == survey_.line() || color.label == survey_.wall()) votes[kUnknown] = 0;
    const auto rival = static_cast<Label>(std::ranges::max_element(votes) - votes.begin());
    const double lost = static_cast<double>(votes[rival]) / color.samples.size();
    if (lost < kMostLost) return;
    add("too_alike",
        "{} and {} are too alike to tell apart: {:.0f}% of the first looks like the second. Add "
        "light, set the camera's white balance, or repaint one.",
        name(color.label), rival == kUnknown ? "the clutter in view" : name(rival), 100 * lost);
  }

  // One clipped channel leaves the hue. Two turn orange into yellow.
  void check_clipping(const LearnedColor& color) {
    const std::optional<ColorWord>& word = survey_.expected[color.label].word();
    if (color.label == survey_.line() || (word && word->saturation < 0.2)) return;
    const auto clipped = [](Rgb sample) {
      return (sample.r > 245) + (sample.g > 245) + (sample.b > 245) >= 2;
    };
    if (2 * std::ranges::count_if(color.samples, clipped) > std::ssize(color.samples)) {
      add("overexposed",
          "Most of {} is overexposed, which hides its hue. Shorten the exposure and save new "
          "frames.",
          name(color.label));
    }
  }

  // Two goals of one shape differ only by their words.
  void check_guessed_landmarks() {
    const auto wordless = [&](const Target& target) {
      return !survey_.expected[target.color].word() &&
             survey_.expected[target.color].hinted().empty();
    };
    for (auto one = targets_.begin(); one != targets_.end(); ++one) {
      for (auto other = one + 1; other != targets_.end(); ++other) {
        if (one->shape != other->shape || one->color == other->color) continue;
        if (wordless(*one) && wordless(*other) && (is_seen(one->color) || is_seen(other->color))) {
          add("may_be_swapped",
              "Nothing tells {} from {}, so they may be swapped. Give one of their colours a word "
              "in the field file, or a hint.",
              one->name, other->name);
        }
      }
    }
  }

  const Survey& survey_;
  const Field& field_;
  const ColorLearning& learning_;
  const LightLearning& light_;
  std::vector<Target> targets_;
  std::vector<std::string_view> unworn_;  // Marker colours.
  std::vector<Problem> problems_;
};

}  // namespace

std::vector<Problem> diagnose(std::span<const Survey> surveys, const ColorLearning& learning) {
  // Each problem is told once, and names its lights unless it is of them all.
  std::vector<Problem> problems;
  std::vector<std::vector<std::size_t>> lights;
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    for (Problem& problem : Diagnosis(surveys[i], learning, learning.lights[i]).run()) {
      const auto place =
          std::ranges::find(problems, problem.message, &Problem::message) - problems.begin();
      if (place == std::ssize(problems)) problems.push_back(std::move(problem));
      lights.resize(problems.size());
      lights[place].push_back(i);
    }
  }
  for (std::size_t i = 0; i < problems.size(); ++i) {
    if (lights[i].size() >= surveys.size()) continue;
    problems[i].message.insert(0, fmt::format("Light{} {}: ", lights[i].size() > 1 ? "s" : "",
                                              fmt::join(lights[i], ", ")));
  }
  return problems;
}

}  // namespace ocellus
