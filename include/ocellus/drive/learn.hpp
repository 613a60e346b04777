#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ocellus/drive/model.hpp"

namespace ocellus {

/// How well an input agrees with the velocity that is seen some time later.
struct LagCorrelation {
  double lag = 0;
  double correlation = 0;
};

struct ResponseFit {
  Response response;
  double delay_sigma = 0;
  /// Where the correlation peaks: the dead time, and whatever the motors and the grip add to it.
  double total_delay = 0;
  std::vector<LagCorrelation> correlations;
};

/// Measures latency and slip from the logs that have `input`. Refuses too little motion, motion
/// that has nothing to do with the input, and clocks that are too far apart for any latency.
[[nodiscard]] Result<ResponseFit> fit_response(std::span<const DriveLog> logs, DriveInput input);

enum class SlipMethod {
  kSmooth,   ///< The nodes invert the fitted response, which uses every moment of the drive.
  kKohonen,  ///< The published rule, winner and neighbours, on the moments of steady motion.
};

/// A moment of steady motion.
struct SteadyMotion {
  Twist input{};
  Twist seen{};
};

[[nodiscard]] std::vector<SteadyMotion> steady_motions(std::span<const DriveLog> logs,
                                                       DriveInput input, const Response& response);

[[nodiscard]] SlipMap fit_slip_map(std::span<const DriveLog> logs, DriveInput input,
                                   const Response& response, SlipMethod method,
                                   std::uint64_t seed = 0);

/// How far the input that a map gives for each motion is from the one that really caused it. These
/// are means of absolute values.
struct SlipError {
  double direction = 0;
  double speed = 0;    ///< As a share.
  double turning = 0;  ///< Radians a metre.
};

[[nodiscard]] SlipError slip_error(const SlipMap& map, std::span<const SteadyMotion> motions);

/// Directions counter-clockwise from `from` to `to`.
struct DirectionRange {
  double from = 0;
  double to = 0;
};

[[nodiscard]] std::vector<DirectionRange> unknown_directions(const SlipMap& map);

/// The sizes of one or two hidden layers.
struct HiddenLayers {
  int first = 64;
  int second = 0;
};

struct DriveOptions {
  SlipMethod slip = SlipMethod::kSmooth;
  /// Without a network, prediction is by physics alone and learning is many times quicker.
  bool network = true;
  TrainingMethod training = TrainingMethod::kAdam;
  /// One network of this size. Without it, several of different shapes are averaged.
  std::optional<HiddenLayers> hidden;
  double effort = 1;           ///< Multiplies the time spent on training.
  bool compare_sizes = false;  ///< Also trains networks of other sizes, to report their errors.
  std::uint64_t seed = 0;
};

/// Mean errors of position.
struct HorizonError {
  double ahead = 0;
  double constant_velocity = 0;
  double physics = 0;
  double network = 0;
};

struct SizeError {
  HiddenLayers hidden;
  double error = 0;  ///< Of position, 0.2 s ahead.
};

/// How a model does on some logs.
struct DriveScore {
  std::vector<HorizonError> horizons;
  std::vector<SteadyMotion> steady;
  SlipError uncorrected;
  SlipError corrected;
};

struct DriveLesson {
  DriveModel model;
  double seconds = 0;  ///< Of poses, gaps left out.
  double total_delay = 0;
  std::vector<LagCorrelation> correlations;
  /// Horizons are on the parts left out of training; slip is on all of the logs.
  DriveScore score;
  std::vector<SizeError> sizes;
  std::vector<Problem> problems;
};

/// Learns our robot from the logs with commands, or else from those with wheel speeds, and other
/// robots from the logs with poses alone.
[[nodiscard]] Result<DriveLesson> learn_drive(std::span<const DriveLog> logs,
                                              const DriveOptions& options = {});

/// Scores a model on logs that it need not have seen.
[[nodiscard]] Result<DriveScore> score_drive(const DriveModel& model,
                                             std::span<const DriveLog> logs);

/// `learned`, with the parts that it lacks taken from `before`.
[[nodiscard]] DriveModel merged(const std::optional<DriveModel>& before, const DriveModel& learned);

}  // namespace ocellus
