#pragma once

#include <span>
#include <vector>

#include "ocellus/vision/patch.hpp"
#include "ocellus/vision/surroundings.hpp"
#include "ocellus/vision/target.hpp"

namespace ocellus {

/// Something that may be an object.
struct Candidate {
  int target = 0;      ///< An index into the finder's targets.
  double quality = 0;  ///< 0 to 1: how well its shape, size and surroundings fit.
  Vec2 centre;
  Patch patch;
  std::span<const int> blobs;  ///< Those that it is made of.
};

/// A candidate of this quality is taken for an object on the evidence of one frame.
inline constexpr double kConvincing = 0.3;

/// Puts blobs together and checks them against the targets. Colour alone cannot tell a ball from a
/// cable or a hand. Results last until the next call.
class ObjectFinder {
 public:
  explicit ObjectFinder(std::vector<Target> targets) : targets_(std::move(targets)) {}

  [[nodiscard]] std::span<const Target> targets() const { return targets_; }

  /// Every candidate that is not ruled out, best first. `blobs` come largest first.
  std::span<const Candidate> find(std::span<const Blob> blobs, std::span<const Run> runs,
                                  const Surroundings& around);

  /// Whether one of the latest blobs reaches the floor, or is part of a candidate that does.
  [[nodiscard]] bool on_field(int blob, const FloorOutline& outline) const;

  /// Enough for any ordinary frame, so that the first one leaves nothing more to allocate.
  static constexpr std::size_t kUsualBlobs = 512;

 private:
  void find_target(int index, std::span<const Blob> blobs, const Surroundings& around);
  [[nodiscard]] double unlike_marker(const Patch& ball, Label color,
                                     std::span<const Blob> blobs) const;
  [[nodiscard]] double solitude(const Patch& ball, std::span<const int> parts,
                                std::span<const Blob> blobs) const;

  std::vector<Target> targets_;
  std::vector<Patch> patches_;  // One a blob.
  std::vector<int> unclaimed_;
  std::vector<int> parts_;
  std::vector<Candidate> candidates_;
};

}  // namespace ocellus
