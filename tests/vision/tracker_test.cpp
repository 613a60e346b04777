#include "ocellus/vision/tracker.hpp"

#include <gtest/gtest.h>

namespace ocellus {
namespace {

constexpr double kFrame = 1.0 / 60;

class Tracking : public testing::Test {
 protected:
  // Each candidate is a place along a row, and a quality.
  const std::vector<SeenObject>& see(double time, std::vector<std::pair<int, double>> seen) {
    static constexpr std::array kBlobs{0, 1, 2};
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      Patch patch;
      for (int y = 100; y < 115; ++y) patch.add(ocellus::Run{y, seen[i].first, seen[i].first + 15});
      candidates.push_back(
          {0, seen[i].second, patch.centroid(), patch, std::span(kBlobs).subspan(i, 1)});
    }
    tracker_.update(candidates, time, objects_);
    return objects_;
  }

 private:
  std::vector<Target> targets_{{.name = "ball"}};
  Tracker tracker_{targets_, {640, 480}};
  std::vector<SeenObject> objects_;
};

TEST_F(Tracking, KeepsItsNumberAndIsNotLuredAway) {
  const int track = see(0, {{50, 0.9}}).at(0).track;
  for (int i = 1; i < 20; ++i) {
    const auto& objects = see(i * kFrame, {{600, 0.7}, {50 + 12 * i, 0.6}});
    ASSERT_EQ(objects.size(), 1);
    EXPECT_EQ(objects[0].box.left, 50 + 12 * i);
    EXPECT_EQ(objects[0].track, track);
  }
}

TEST_F(Tracking, BelievesAPoorViewOnlyWhereItWasExpectedAndNotForLong) {
  EXPECT_TRUE(see(0, {{50, 0.2}}).empty());
  see(kFrame, {{50, 0.9}});
  EXPECT_TRUE(see(2 * kFrame, {{500, 0.2}}).empty());
  EXPECT_EQ(see(3 * kFrame, {{52, 0.2}}).size(), 1);
  for (int i = 4; i < 70; ++i) see(i * kFrame, {{52, 0.2}});
  EXPECT_TRUE(see(70 * kFrame, {{52, 0.2}}).empty());
}

TEST_F(Tracking, ReportsNothingThatItDoesNotSee) {
  const int track = see(0, {{50, 0.9}}).at(0).track;
  EXPECT_TRUE(see(kFrame, {}).empty());
  EXPECT_EQ(see(2 * kFrame, {{55, 0.9}}).at(0).track, track);
  EXPECT_NE(see(5, {{55, 0.9}}).at(0).track, track);
}

TEST_F(Tracking, StartsAfreshWhenTimeRunsBackwards) {
  see(10, {{50, 0.9}});
  EXPECT_TRUE(see(0, {{50, 0.2}}).empty());
}

}  // namespace
}  // namespace ocellus
