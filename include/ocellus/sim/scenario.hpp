#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ocellus/core/executor.hpp"
#include "ocellus/core/image.hpp"

namespace ocellus::sim {

struct TrialOptions {
  std::uint64_t seed = 0;
  std::optional<Size> size;  ///< Of the frames, if not the scenario's own.
  /// If set, it gets a picture for each thirtieth of a second.
  std::function<void(const RgbImage&)> film;
  Executor* executor = &serial_executor();
  /// If set, it gets each frame that the robot does, with its time.
  std::function<void(const ImageView&, double)> on_frame;
};

/// What happened to one robot in one world.
struct Trial {
  std::vector<std::string> failures;                   ///< It succeeded if there are none.
  std::map<std::string, std::vector<double>> samples;  ///< What figures are made from.
};

enum class Statistic { kMean, kMedian, kWorst, kSum };

/// One statistic over the samples of one name, from all trials together.
struct Figure {
  std::string_view name;
  Statistic statistic;
  std::string_view samples;
};

struct Scenario {
  std::string_view name;
  std::string_view description;
  std::span<const Figure> figures;
  Trial (*run)(const TrialOptions&);
};

[[nodiscard]] std::span<const Scenario> scenarios();

struct Outcome {
  int trials = 0;
  int succeeded = 0;
  /// In the scenario's order. One with no samples has no value.
  std::vector<std::pair<std::string_view, std::optional<double>>> figures;
  std::vector<std::string> failures;  ///< Each starts with its trial's seed.
};

/// Runs trials with consecutive seeds, from that of `first`, which alone is filmed. `on_done` is
/// called after each, on any of the executor's threads.
[[nodiscard]] Outcome run_trials(const Scenario& scenario, int count, const TrialOptions& first,
                                 const std::function<void()>& on_done = {});

/// The count of successes and the figures, as lines for people or as one line of JSON.
[[nodiscard]] std::string outcome_text(const Outcome& outcome);
[[nodiscard]] std::string outcome_json(const Outcome& outcome);

}  // namespace ocellus::sim
