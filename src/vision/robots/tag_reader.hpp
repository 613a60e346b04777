#pragma once

#include <bitset>
#include <optional>
#include <span>

#include "ocellus/vision/robot_finder.hpp"
#include "tag_pose.hpp"

namespace ocellus {

struct TagReading {
  TagPose pose;
  TagColors colors{};
  double quality = 0;
  bool whole = false;  ///< Every patch was measured.
};

/// Reads one team's tag in one frame.
class TagReader {
 public:
  /// The arguments must outlive the reader.
  TagReader(const ImageView& frame, const Palette& palette, const Team& team,
            std::span<const Label> identity_colors, Label rival_team);

  /// Whether the patches after the team's may have this class.
  [[nodiscard]] bool allows(Label color) const { return allowed_[color]; }

  /// Turns a pose until all of the dots stand out from the top, whatever class the table gives
  /// them.
  [[nodiscard]] std::optional<TagPose> turned_to_dots(const TagPose& pose) const;

  /// Moves a rough pose until the patches sit on their paint. Nothing if they do not.
  [[nodiscard]] std::optional<TagReading> read(TagPose pose) const;

  /// The only id that has these colours, where they were read.
  [[nodiscard]] std::optional<int> id_of(const TagColors& colors) const;

 private:
  struct Measure;
  using Measures = std::array<Measure, Tag::kMostPatches>;

  Vec3 measure(const TagPose& pose, Measures& measures) const;
  [[nodiscard]] bool refit(const Measures& measures, TagPose& pose) const;
  [[nodiscard]] double misfit(const TagPose& pose, const Measures& measures, int patch) const;
  [[nodiscard]] double plainness(const TagPose& pose, const Measures& measures, Vec3 top) const;
  [[nodiscard]] Label classify(Rgb color) const;
  [[nodiscard]] double distance(Rgb color, Label label) const;

  const ImageView& frame_;
  const Palette& palette_;
  const Team& team_;
  std::span<const TagPatch> patches_;
  Label rival_team_;
  double reach_;
  std::bitset<kMaxColors + 1> allowed_;
  std::bitset<kMaxColors + 1> blank_;  // Allowed, but like what lies around a patch.
};

}  // namespace ocellus
