#include <gmock/gmock.h>

#include "ocellus/sim/scenario.hpp"

namespace ocellus::sim {
namespace {

TEST(Scenario, APilotGetsThroughAClosingGapAndACrowd) {
  for (const std::string_view name : {"closing-gap", "crowd"}) {
    const Scenario& scenario = *std::ranges::find(scenarios(), name, &Scenario::name);
    EXPECT_THAT(run_trials(scenario, 2, {.seed = 1}).failures, ::testing::IsEmpty()) << name;
  }
}

}  // namespace
}  // namespace ocellus::sim
