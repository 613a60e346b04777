#pragma once

#include <filesystem>
#include <optional>

#include "ocellus/io/outputs.hpp"
#include "ocellus/robot/rig.hpp"

namespace ocellus::cli {

/// Writes one camera's pictures for `--labels` and `--overlay`.
class PictureWriter {
 public:
  /// The profile and the guard must outlive it.
  PictureWriter(std::optional<std::filesystem::path> labels,
                std::optional<std::filesystem::path> overlay, const Profile& profile,
                const InputGuard& guard)
      : labels_(std::move(labels)),
        overlay_(std::move(overlay)),
        profile_(profile),
        guard_(guard) {}

  [[nodiscard]] bool wanted() const { return labels_ || overlay_; }
  [[nodiscard]] Result<> prepare() const;
  [[nodiscard]] Result<> write(const Frame& frame, const LabelImage& labels, const Scene& scene);

 private:
  [[nodiscard]] Result<> save(const std::filesystem::path& path,
                              const Result<std::string>& bytes) const;

  std::optional<std::filesystem::path> labels_;
  std::optional<std::filesystem::path> overlay_;
  const Profile& profile_;
  const InputGuard& guard_;
  OutputNames names_;
};

}  // namespace ocellus::cli
