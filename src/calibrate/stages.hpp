#pragma once

#include <optional>

#include "ocellus/calibrate/color_learning.hpp"
#include "survey.hpp"
#include "swatches.hpp"

// The stages of `learn_colors`, in order, under the names of their files.
namespace ocellus {

// floor.cpp

/// Labels the large plain region around the robot. Returns how like a floor it is, roughly as a
/// share of the frame.
double find_floor(Survey& survey);

// lines.cpp

/// The colours that lines are likely to lean towards.
[[nodiscard]] std::vector<Rgb> likely_line_colors(const Survey& survey);

/// The share of a guessed floor that ridges of a colour cover, by a quick count.
[[nodiscard]] double line_share(const Survey& survey, const Sketch& sketch,
                                const LabelImage& labels, const FloorOutline& outline,
                                Rgb floor_color, Rgb line_color);

/// Finds the lines' colour, if there are any.
void find_line_color(Survey& survey);

/// Marks the pixels of that colour, and traces the floor again across them.
void mark_line_colors(Survey& survey);

/// Labels the ridges of that colour in one frame.
void label_lines(const Survey& survey, Sketch& sketch);

// viewpoint.cpp

[[nodiscard]] bool camera_moved(const Survey& survey);
[[nodiscard]] View recognise_view(const Survey& survey, bool has_body);

// ground.cpp

/// Finds the floor and its lines, and returns how like a floor it is.
double find_ground(Survey& survey);

/// Finds the lines anew. Pale markers pass for lines until they are known.
void find_lines_again(Survey& survey);

// lights.cpp, with light_groups.hpp

struct SortedLight {
  std::vector<int> frames;  ///< Places among the sketches, in order.
  LogColor level;           ///< Only its difference from another light's means anything.
};

/// Sorts frames whose ground has been found by their light, with that of the last frame first.
/// Gives fewer than two lights unless they are clearly different.
[[nodiscard]] std::vector<SortedLight> sort_by_light(const Survey& survey);

// body.cpp and circles.cpp

struct Disc {
  Vec2 centre;
  double radius = 0;
};

/// The robot as a mirror shows it, in the midst of the floor.
[[nodiscard]] std::optional<Disc> find_body(const Survey& survey);

/// A body of the floor's own colour shows only by its edge. Returns that, or else `body`.
[[nodiscard]] std::optional<Disc> widen_body(const Survey& survey, const std::optional<Disc>& body);

/// Hides what lies beyond the mirror's rim, if the rim is in view.
void hide_beyond_rim(Survey& survey, const Disc& body);

/// Hides the middle of the body, where no ball can be.
void hide_core(Survey& survey, const Disc& body);

/// Hides all of the robot, sparing the balls that are labelled.
void hide_body(Survey& survey, const std::optional<Disc>& disc);

// markers.cpp, with spots.hpp

/// Finds the robots' markers and the ball from above, and gives each its class.
void find_markers(Survey& survey);

// walls.cpp

/// Labels the colour that borders the floor, if the field has walls.
void find_walls(Survey& survey);

// objects.cpp and object_labels.cpp

/// Tries every paint near the floor as every ball and landmark, gives each class the one that makes
/// the best objects, and labels those.
void find_objects(Survey& survey, const Swatches& swatches);

/// Labels the convincing objects that a class for each swatch yields in one frame.
void label_objects(const Survey& survey, const Swatches& swatches, std::span<const Label> by_swatch,
                   Sketch& sketch);

// hints.cpp

/// Relabels the colours around each hint that the table gets wrong.
void heed_hints(Survey& survey, const Swatches& swatches, std::span<const HintedColor> hints,
                const ColorTable& table);

// samples.cpp

struct Samples {
  std::vector<LearnedColor> colors;
  std::vector<Rgb> background;
};

/// Draws samples of each class that is labelled, and of all the rest.
[[nodiscard]] Samples draw_samples(Survey& survey, const Swatches& swatches, std::uint64_t seed);

// diagnosis.cpp

/// What the user should know about the result, and what to do about it. There is a survey for each
/// light.
[[nodiscard]] std::vector<Problem> diagnose(std::span<const Survey> surveys,
                                            const ColorLearning& learning);

}  // namespace ocellus
