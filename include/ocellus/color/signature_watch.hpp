#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ocellus/color/palette.hpp"
#include "ocellus/color/signature.hpp"

namespace ocellus {

struct SignatureWatchOptions {
  /// A light's range ends this many standard deviations above the mean distance between its
  /// signatures. The published range holds 95%.
  double range = 1.96;
  /// A change counts once this many frames in a row agree on it.
  int persistence = 3;
  /// While gathering, one frame in this many is kept, so that the signatures show several views.
  int gather_every = 5;
};

struct SignatureVerdict {
  enum class Kind { kKeep, kSwitch, kUnknownLight };
  Kind kind = Kind::kKeep;
  int palette = 0;  ///< The one to use from now on. Under an unknown light it stays as it was.

  friend bool operator==(const SignatureVerdict&, const SignatureVerdict&) = default;
};

/// Sridharan and Stone's detector of changed light. A frame fits a light if its mean distance to
/// that light's signatures is within their own range. It hardly sees brightness, and a new view can
/// pass for a new light. It allocates only while it gathers.
class SignatureWatch {
 public:
  /// The lights are numbered as by `Profile::palette_at`, and the first is in use.
  SignatureWatch(const Palette& first, std::span<const Palette> others, Mask hidden = {},
                 const SignatureWatchOptions& options = {});

  /// Judges a frame, which must suit `SignatureMeter`. The verdict is to keep while signatures are
  /// gathered, which starts by itself if the light in use has too few to give a range.
  SignatureVerdict update(const ImageView& frame);

  /// Makes a light the one in use. `light_count()` adds a light.
  void use(int palette);

  /// Does the same, and replaces the light's signatures by those of the frames that follow.
  void gather(int palette);

  [[nodiscard]] bool gathering() const { return gathered_.has_value(); }
  [[nodiscard]] int in_use() const { return in_use_; }
  [[nodiscard]] int light_count() const { return static_cast<int>(lights_.size()); }

  /// To be saved in the light's palette.
  [[nodiscard]] const std::vector<Signature>& signatures(int palette) const {
    return lights_[palette].signatures;
  }

 private:
  struct Light {
    std::vector<Signature> signatures;
    std::vector<Chromaticities> prepared;
    double mean = 0;  ///< Of the distances between pairs.
    double deviation = 0;

    void add(const Signature& signature);
    [[nodiscard]] bool has_range() const { return signatures.size() >= 3; }
    /// How many deviations a frame lies above the mean.
    [[nodiscard]] double strangeness(const Chromaticities& frame) const;
  };

  [[nodiscard]] SignatureVerdict judge(const Chromaticities& frame) const;

  SignatureWatchOptions options_;
  SignatureMeter meter_;
  std::vector<Light> lights_;
  int in_use_ = 0;
  std::optional<int> gathered_;  ///< Frames since gathering began.
  SignatureVerdict pending_;
  int streak_ = 0;
};

}  // namespace ocellus
