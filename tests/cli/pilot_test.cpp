#include "formats/refusal.hpp"
#include "json_lines.hpp"
#include "ocellus/embedded/reckoner.hpp"
#include "ocellus/io/profile_file.hpp"
#include "program.hpp"

namespace ocellus {
namespace {

class PilotCommand : public Program {
 protected:
  void learn() {
    EXPECT_THAT(succeed("pilot test-drive --seconds 20 -o drive.csv" + robot), says("drive learn"));
    succeed("drive learn drive.csv --physics -o robot.json");
  }

  const std::string robot = " --sim 1 --bounds -1.2,-1,1.2,1";
};

TEST_F(PilotCommand, LearnsFromItsTestDriveAndGoesToGoals) {
  learn();
  const std::string go = "pilot go --profile robot.json" + robot;
  EXPECT_THAT(succeed(go + " 1,0.5 -1,-0.5,3"), says("At 1,0.5 after", "At -1,-0.5 after"));
  const auto lines = json_lines(succeed(go + " --keep-out 0.4,-0.3,0.6,0.3 1,0,1 --json"));
  EXPECT_EQ(lines.front()["status"], "lost");
  EXPECT_EQ(lines.back()["status"], "arrived");
  EXPECT_NEAR(lines.back()["predicted"][2].get<double>(), 1, 0.06);

  EXPECT_THAT(refuse(go + " 2,0 --seconds 5"), says("not at 2,0", "beyond the bounds"));
  EXPECT_THAT(refuse(go + " 1000,500", 2), says("1000,500", "metres"));
  EXPECT_THAT(refuse(go + " 1,nan", 2), says("X,Y"));
  EXPECT_THAT(refuse("pilot test-drive -o robot.json" + robot), says("nothing is written"));
}

TEST_F(PilotCommand, DrivesNothingThatItWasNotGiven) {
  const std::string drive = "pilot test-drive -o drive.csv --bounds ";
  EXPECT_THAT(refuse(drive + "-1,-1,1,1", 2), says("--ssl-sim"));
  EXPECT_THAT(refuse(drive + "1,1,-1,-1 --sim 1", 2), says("enclose nothing"));
  EXPECT_THAT(refuse(drive + "-1,-1,1,1 --serial absent", 2), says("--wheels"));
  EXPECT_THAT(refuse(drive + "2,2,3,3 --sim 1"), says("outside its bounds"));
  EXPECT_FALSE(std::filesystem::exists("drive.csv"));
}

TEST_F(PilotCommand, ExportsTheSlipMapAndTheWeightsForASketch) {
  learn();
  EXPECT_THAT(ocellus("export c-header --profile robot.json -o robot.h").err, says("--train"));
  Profile profile = load_profile("robot.json").value();
  DriveModel& model = profile.drive.value();
  for (std::size_t i = 0; i < embedded::reckoning::kWeights; ++i) {
    model.on_board.push_back(std::sin(static_cast<float>(i)) / 7);
  }
  ASSERT_TRUE(save_profile(profile, "robot.json"));
  succeed("export c-header --profile robot.json -o robot.h");
  put("sketch.cpp", R"(#include <Ocellus.h>
#include <stdio.h>
#include "robot.h"
const ocellus::embedded::SlipMap<float> slip = OCELLUS_SLIP_MAP;
int main() {
  printf("%f %u", slip.corrected({0.6F, -0.8F, 0}).left,
         ocellus::embedded::name_of_weights(ocellus_weights, sizeof ocellus_weights / 4));
})");
  const Outcome ran =
      shell("g++ -std=c++11 -Wall -Werror -I'" EMBEDDED_DIR "' sketch.cpp -o sketch && ./sketch");
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_NEAR(std::stod(ran.out), model.slip.corrected({0.6, -0.8, 0}).left, 1e-5);
  EXPECT_EQ(std::stoul(ran.out.substr(ran.out.find(' '))),
            embedded::name_of_weights(model.on_board.data(), model.on_board.size()));
}

}  // namespace
}  // namespace ocellus
