#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/geometry.hpp"

namespace ocellus {

/// A colour class: 1 for the first of `Field::colors`, 2 for the second, and 0 for none of them.
using Label = std::uint8_t;
inline constexpr Label kUnknown = 0;
inline constexpr int kMaxColors = 15;

/// What an everyday colour word suggests: the middle of a broad prior, never a threshold.
struct ColorWord {
  std::string_view name;
  double hue;         ///< Degrees, as in HSV. Means nothing where the saturation is 0.
  double saturation;  ///< 0 to 1.
  double value;       ///< 0 to 1.
};

/// The meaning of a word such as `orange` or `Dark blue`, or nothing for `any` and for words that
/// are not known.
[[nodiscard]] std::optional<ColorWord> find_color_word(std::string_view word);

/// Every word that is known, without `dark` or `light`.
[[nodiscard]] std::span<const ColorWord> color_words();

struct FieldColor {
  std::string name;
  std::string word;  ///< An everyday word for the colour, or `any`.
  friend bool operator==(const FieldColor&, const FieldColor&) = default;
};

struct Floor {
  Label color = kUnknown;
  std::optional<Vec2> size;  ///< Length and width, margins included.
  friend bool operator==(const Floor&, const Floor&) = default;
};

/// They stand on the floor's edge.
struct Walls {
  Label color = kUnknown;
  std::optional<double> height;
  friend bool operator==(const Walls&, const Walls&) = default;
};

struct LineSegment {
  Vec2 from;
  Vec2 to;
  friend bool operator==(const LineSegment&, const LineSegment&) = default;
};

/// Runs counter-clockwise between two angles.
struct LineArc {
  Vec2 centre;
  double radius = 0;
  double from = 0;
  double to = 0;
  friend bool operator==(const LineArc&, const LineArc&) = default;
};

/// Coordinates lie on the lines' centres. The layout may be empty.
struct Lines {
  Label color = kUnknown;
  std::optional<double> width;
  std::vector<LineSegment> segments;
  std::vector<LineArc> arcs;
  friend bool operator==(const Lines&, const Lines&) = default;
};

/// An upright rectangle, such as a goal. Several may share a name. Where the description leaves
/// its place out, `from == to`; where it leaves its height out, `bottom == top`.
struct Landmark {
  std::string name;
  Label color = kUnknown;
  Vec2 from;
  Vec2 to;
  double bottom = 0;
  double top = 0;
  friend bool operator==(const Landmark&, const Landmark&) = default;
};

/// A ball.
struct Movable {
  std::string name;
  Label color = kUnknown;
  std::optional<double> diameter;
  friend bool operator==(const Movable&, const Movable&) = default;
};

/// The patterns on the robots' tops.
enum class Markers { kNone, kSsl, kVsss };

/// A rectangle or a disc of one colour on a robot's top. x is forward, and y left.
struct TagPatch {
  Vec2 centre;
  Vec2 size;
  bool round = false;
  friend bool operator==(const TagPatch&, const TagPatch&) = default;
};

struct TagId {
  int id = 0;
  std::vector<Label> colors;  ///< Of each patch after the team's.
  friend bool operator==(const TagId&, const TagId&) = default;
};

/// The pattern that a team's robots wear.
struct Tag {
  static constexpr int kMostPatches = 8;
  static constexpr int kMostIds = 32;

  std::vector<TagPatch> patches;  ///< The first has the team's colour.
  std::vector<TagId> ids;
  friend bool operator==(const Tag&, const Tag&) = default;
};

/// What a description says of one team's robots. `teams_of` fills in the rest.
struct TeamDescription {
  Label color = kUnknown;
  std::optional<double> height;
  std::optional<Tag> tag;
  friend bool operator==(const TeamDescription&, const TeamDescription&) = default;
};

/// All that a robot is told about its world. Metres; the origin is the centre, x the length.
struct Field {
  std::vector<FieldColor> colors;
  Floor floor;
  std::optional<Walls> walls;
  std::optional<Lines> lines;
  std::vector<Landmark> landmarks;
  std::vector<Movable> movables;
  Markers markers = Markers::kNone;
  std::vector<TeamDescription> teams;

  /// The class's name; `unknown` for 0.
  [[nodiscard]] std::string_view name_of(Label label) const;
  [[nodiscard]] std::optional<Label> label_of(std::string_view name) const;

  /// Every class but those of the floor, the lines and the walls.
  [[nodiscard]] std::vector<Label> object_colors() const;

  friend bool operator==(const Field&, const Field&) = default;
};

}  // namespace ocellus
