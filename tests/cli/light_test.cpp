// A change of light during `ocellus run`.

#include "cli/json_lines.hpp"
#include "cli/program.hpp"
#include "ocellus/io/picture.hpp"
#include "support/played.hpp"

namespace ocellus {
namespace {

using ::testing::HasSubstr;

class ChangingLight : public Program {
 protected:
  void SetUp() override {
    Program::SetUp();
    const sim::World world =
        sim::draw_world(preset_field("rcj-2026").value(), View::kForward, {208, 160}, 5);
    const sim::World dusk = test::lit(world, {0.2F, 0.35F, 0.7F});
    const auto save = [&](const std::string& name, const sim::World& in,
                          const sim::Moment& moment) {
      put(name, encode_png(sim::render(in, moment).frame).value());
    };
    for (int i = 0; i < 8; ++i)
      save(fmt::format("day/{}.png", i), world, sim::draw_moment(world, i));
    for (int i = 0; i < 30; ++i) {
      save(fmt::format("match/{}.png", i), i < 10 ? world : dusk, test::circling(world, i));
    }
    succeed("calibrate day --field rcj-2026 --view forward --colors-only -o robot.json");
  }

  std::vector<Json> run(const std::string& options) {
    return json_lines(succeed("run match --profile robot.json --json " + options));
  }
};

TEST_F(ChangingLight, IsLearnedAndKeptOnlyOnRequest) {
  const std::string before = shell("cat robot.json").out;
  const std::vector<Json> lines = run("--threads 1");
  EXPECT_EQ(lines[12]["events"], Json{"light_changed"});
  EXPECT_EQ(lines[12]["light"]["status"], "changed");
  EXPECT_EQ(lines[29]["light"], Json::parse(R"({"status":"known","palette":1,"flicker":null})"));
  EXPECT_EQ(run("--threads 2"), lines);
  EXPECT_EQ(run("--light-method OFF --save")[12]["events"], Json::array());
  EXPECT_TRUE(shell("cat robot.json").out == before);

  EXPECT_THAT(ocellus("run match --profile robot.json --save").err, HasSubstr("with 2 lights"));
  EXPECT_TRUE(shell("cat robot.json.bak").out == before);
  EXPECT_THAT(shell("cat robot.json").out, HasSubstr(R"("learned": "play")"));
  const std::vector<Json> again = run("");
  EXPECT_EQ(again[12]["events"], Json{"light_switched"});
  EXPECT_THAT(refuse("run match --profile robot.json --light-method guess", 2),
              HasSubstr("floor|published|off"));
}

}  // namespace
}  // namespace ocellus
