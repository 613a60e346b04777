#include "ocellus/sim/scenario.hpp"

#include <gmock/gmock.h>

namespace ocellus::sim {
namespace {

TEST(Scenario, PoolsTheSamplesOfConsecutiveSeeds) {
  constexpr std::array<Figure, 5> kFigures{{{"mean", Statistic::kMean, "x"},
                                            {"median", Statistic::kMedian, "x"},
                                            {"worst", Statistic::kWorst, "x"},
                                            {"sum", Statistic::kSum, "x"},
                                            {"none", Statistic::kSum, "y"}}};
  const auto run = [](const TrialOptions& options) {
    Trial trial{.samples = {{"x", {static_cast<double>(options.seed * options.seed)}}}};
    if (options.seed == 3) trial.failures = {"fell over"};
    return trial;
  };
  const Outcome outcome = run_trials({"squares", "", kFigures, run}, 3, {.seed = 2});
  EXPECT_THAT(outcome.failures, ::testing::ElementsAre("seed 3: fell over"));
  EXPECT_EQ(outcome_json(outcome),
            R"({"trials":3,"succeeded":2,"figures":)"
            R"({"mean":9.6667,"median":9.0,"worst":16.0,"sum":29.0,"none":null}})");
}

}  // namespace
}  // namespace ocellus::sim
