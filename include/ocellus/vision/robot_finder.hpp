#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "ocellus/color/palette.hpp"
#include "ocellus/field/teams.hpp"
#include "ocellus/optics/camera.hpp"
#include "ocellus/vision/patch.hpp"
#include "ocellus/vision/surroundings.hpp"

namespace ocellus {

/// The colour of each patch after the team's, or `kUnknown` where it cannot be read.
using TagColors = std::array<Label, Tag::kMostPatches - 1>;

/// What one frame says of one robot.
struct RobotSighting {
  int team = 0;  ///< An index into the finder's teams.
  Vec2 pixel;
  double radius = 0;  ///< Pixels to the farthest point of its tag.
  /// Counter-clockwise from the field's x axis, or with no camera, from the image's.
  std::optional<double> heading;
  std::optional<int> id;
  TagColors colors{};
  double quality = 0;  ///< 0 to 1.
  /// The tag's size against the one described, or with no camera, its pixels a metre. It is 0
  /// for a layout that is not known.
  double scale = 0;
  bool whole = false;  ///< Every patch of a known layout was measured.
};

/// Finds robots from above by their tags. Blobs only suggest where to look: each patch is then
/// measured in the frame itself. Tags of any size are read, so a wrong field size hides no robot.
class RobotFinder {
 public:
  /// `flipped` says that the frames are mirror images, which a camera knows by itself.
  RobotFinder(const Field& field, std::optional<Camera> camera, bool flipped);

  [[nodiscard]] std::span<const Team> teams() const { return teams_; }

  /// `blobs` come largest first. Results last until the next call.
  std::span<const RobotSighting> find(const ImageView& frame, const Palette& palette,
                                      std::span<const Blob> blobs, std::span<const Run> runs,
                                      const Surroundings& around);

  /// Whether a pixel is on the tag of one of the latest robots.
  [[nodiscard]] bool covers(Vec2 pixel) const;

  static constexpr std::size_t kMostRobots = 64;

 private:
  struct Search;

  std::vector<Team> teams_;
  std::vector<Label> identity_colors_;
  std::optional<Camera> camera_;
  bool flipped_;
  std::optional<Vec2> floor_;
  std::vector<Patch> patches_;  // One a blob.
  std::vector<RobotSighting> robots_;
};

}  // namespace ocellus
