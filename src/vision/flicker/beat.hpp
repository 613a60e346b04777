#pragma once

#include <array>
#include <optional>

#include "ocellus/color/blobs.hpp"
#include "wave.hpp"

namespace ocellus::flicker {

/// Follows a few pixels through a burst of frames, and finds a wave that runs through them in time:
/// bands that drift quickly, or whole frames that beat.
class Burst {
 public:
  static constexpr int kFrames = 16;
  /// A slower wave does not repeat often enough in a burst. In cycles a frame.
  static constexpr float kSlowest = 0.15F;

  /// Chooses the pixels, on the floor and off it.
  void begin(const ImageView& frame, const LabelImage& grid, Label floor);
  void add(const ImageView& frame, double time);
  [[nodiscard]] int count() const { return count_; }

  /// The time from frame to frame in a full burst, or 0 if its times do not say.
  [[nodiscard]] double period() const;
  /// Of a full burst.
  [[nodiscard]] std::optional<Wave> wave() const;

  static constexpr int kRows = 16;
  static constexpr int kInRow = 5;
  using ByRow = std::array<float, kRows>;

 private:
  struct Probes {
    bool usable = false;
    std::array<int, kRows> y{};
    std::array<std::array<int, kInRow>, kRows> x{};
    std::array<std::array<ByRow, kInRow>, kFrames> levels{};
  };
  struct Changes;

  void choose(const ImageView& frame, const LabelImage& grid, Label floor, Probes& probes) const;
  /// Each frame's place in time, with gaps for dropped ones.
  [[nodiscard]] std::array<int, kFrames> ticks() const;
  [[nodiscard]] Changes changes_of(const Probes& probes) const;

  Probes on_floor_;
  Probes elsewhere_;
  std::array<double, kFrames> times_{};
  int height_ = 1;
  int count_ = 0;
};

}  // namespace ocellus::flicker
