#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ocellus/formats/recorded.hpp"
#include "ocellus/io/camera_feed.hpp"
#include "ocellus/robot/profile.hpp"
#include "source_arguments.hpp"

namespace ocellus::cli {

/// The cameras that a command line gives frames for.
struct Cast {
  Profile profile;                                          ///< Of those cameras alone.
  std::vector<std::vector<std::filesystem::path>> sources;  ///< For each of them.
};

/// A SOURCE such as `rear=/dev/video2` is for that camera, and any other for `camera`.
[[nodiscard]] Result<Cast> cast_of(const Profile& profile, const SourceArguments& source,
                                   const std::string& camera);

/// Where `run` gets its frames: from files, all in order, or from cameras, always the newest.
class Feed {
 public:
  using News = CameraFeed::News;

  [[nodiscard]] static Result<std::unique_ptr<Feed>> open(const Cast& cast,
                                                          SourceArguments& source);
  virtual ~Feed() = default;

  /// Empty after the last frame, and on cameras once the program is told to end.
  [[nodiscard]] virtual Result<std::span<const News>> next() = 0;

  [[nodiscard]] virtual bool is_live() const = 0;

  /// How many turns there will be, if all frames are pictures.
  [[nodiscard]] virtual std::optional<std::size_t> count() const { return std::nullopt; }

  /// How many frames the cameras have taken that were not looked at.
  [[nodiscard]] virtual std::int64_t unused() const { return 0; }

  /// In the replay of a live run, how its slow work stood before this turn.
  [[nodiscard]] virtual const WorkNews* recorded_work() const { return nullptr; }

  virtual void protect(InputGuard& /*guard*/) const {}
  virtual void tell_totals() const {}
};

}  // namespace ocellus::cli
