#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "ocellus/color/light.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/light_watch.hpp"

namespace ocellus {

/// The lights that a robot knows: those of its profile, and then a bounded number learned in play.
class Repertoire {
 public:
  struct Light {
    std::shared_ptr<const Palette> palette;
    LogColor floor;          ///< Its mean colour over the whole field.
    float floor_spread = 0;  ///< How far its brightness strays from that.
    FloorGauge gauge;
    std::int64_t used_at = 0;
    int id = 0;  ///< Stays while its index changes. That of a dropped light is used again.
  };

  explicit Repertoire(const Profile& profile);

  [[nodiscard]] int size() const { return static_cast<int>(lights_.size()); }
  [[nodiscard]] const Light& operator[](int index) const { return lights_[index]; }

  /// Those are never changed or dropped. Nor is the first, so it counts as one.
  [[nodiscard]] bool is_calibrated(int index) const {
    return index == 0 || !lights_[index].palette->learned_in_play;
  }

  /// The light that has this floor, `within` the usual error or a share of it.
  [[nodiscard]] std::optional<int> match(LogColor floor, float within = 1) const;
  [[nodiscard]] bool repeats_calibration(int index) const;

  /// The nearest calibrated light. Starting from those alone keeps one lesson's errors out of the
  /// next.
  [[nodiscard]] const Light& anchor_for(LogColor floor) const;

  /// Its palette, shifted to give this floor.
  [[nodiscard]] Palette guess_for(LogColor floor) const;

  /// It goes last. Of those learned in play, the one used longest ago may have to make room.
  int add(Palette palette, LogColor floor);
  void replace(int index, std::shared_ptr<const Palette> palette);
  void remove(int index);

  void correct(int index, LogColor floor) { lights_[index].floor = floor; }
  void note_use(int index) { lights_[index].used_at = ++uses_; }

  /// The index of a palette, or that of the first if it has been dropped.
  [[nodiscard]] int find(const std::shared_ptr<const Palette>& palette) const;

  [[nodiscard]] std::optional<int> find_id(int id) const;

  /// Puts as many as a profile holds into it, in order.
  void store(Profile& profile) const;

 private:
  [[nodiscard]] float distance(int index, LogColor floor) const;
  [[nodiscard]] Light measured(Palette palette) const;

  Label floor_;
  LeastStep steps_;
  float tint_tolerance_;
  std::vector<Light> lights_;
  std::int64_t uses_ = 0;
};

}  // namespace ocellus
