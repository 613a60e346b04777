#pragma once

#include <optional>

#include "ocellus/calibrate/color_learning.hpp"
#include "ocellus/vision/object_finder.hpp"
#include "survey.hpp"

// The stages of `learn_colors`, in order. Each is in the file of its name.
namespace ocellus {

/// floor.cpp: labels the large plain region around the robot. False if there is none.
[[nodiscard]] bool find_floor(Survey& survey, std::optional<View> view);

/// lines.cpp: the colours that lines are likely to lean towards.
[[nodiscard]] std::vector<Rgb> likely_line_colors(const Survey& survey);

/// lines.cpp: the share of a floor that ridges of such colours cover, by a quick count.
[[nodiscard]] double line_share(const Survey& survey, const Sketch& sketch,
                                const LabelImage& labels, const FloorOutline& outline,
                                Rgb floor_color, Rgb line_color);

/// lines.cpp: finds the lines' colour, if there are any.
void find_line_color(Survey& survey);

/// lines.cpp: labels the ridges of that colour in one frame.
void label_lines(const Survey& survey, Sketch& sketch);

/// walls.cpp: labels what borders the floor, if the field has walls.
void find_walls(Survey& survey);

/// body.cpp: a disc in the image.
struct Disc {
  Vec2 centre;
  double radius = 0;
};

/// body.cpp: the robot as a mirror shows it, in the midst of the floor.
[[nodiscard]] std::optional<Disc> find_body(const Survey& survey);

[[nodiscard]] View recognise_view(const Survey& survey, bool has_body);

/// body.cpp: whether the frames were taken from clearly different places.
[[nodiscard]] bool camera_moved(const Survey& survey);

/// body.cpp: sets `hidden` wherever the robot itself is, sparing the objects that are labelled.
void hide_body(Survey& survey, const std::optional<Disc>& body);

/// rim.cpp: sets `hidden` beyond the mirror's rim, if it is in view.
void hide_beyond_rim(Survey& survey, const Disc& body);

/// objects.cpp: tries every paint near the floor as every ball and landmark, and gives each class
/// the one that makes the best objects. Labels those, and sets their `typical` colours.
void find_objects(Survey& survey);

/// objects.cpp: labels the convincing objects that an image of colour classes holds.
void label_objects(const Survey& survey, Sketch& sketch, const LabelImage& by_color,
                   std::span<const Target> targets);

/// samples.cpp
struct Samples {
  std::vector<LearnedColor> colors;
  std::vector<Rgb> background;
};

/// samples.cpp: draws samples of each class that is labelled, and of all the rest.
[[nodiscard]] Samples draw_samples(Survey& survey, std::uint64_t seed);

}  // namespace ocellus
