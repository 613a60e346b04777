#pragma once

#include <array>
#include <cstddef>

namespace ocellus {

/// How much a camera's frames have lately differed from one to the next. A step of the light has to
/// stand out from that.
class StirLog {
 public:
  /// `shift` is how far the frame's colours moved together, in any unit. `turmoil` is how far they
  /// moved either way, against their levels.
  void add(float shift, float turmoil);

  /// The usual shift, leaving out the two frames that a step may have taken.
  [[nodiscard]] float usual_shift() const;

  /// Whether the frames are of one continuous scene, so that their pixels can be compared.
  [[nodiscard]] bool is_continuous() const;

  /// Whether the latest changed more, or more abruptly, than any turn would make it.
  [[nodiscard]] bool is_upheaval() const;

 private:
  static constexpr std::size_t kKept = 12;

  std::array<float, kKept> shifts_{};
  std::size_t frames_ = 0;
  float turmoil_ = 0;
  float turmoil_before_ = 0;
  float lasting_turmoil_ = 0;  // Over some seconds, up to the frame before.
  float calm_share_ = 0;       // Likewise.
};

}  // namespace ocellus
