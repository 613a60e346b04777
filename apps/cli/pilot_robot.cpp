#include "pilot_robot.hpp"

#include "console.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/field/teams.hpp"
#include "ocellus/sim/simulator.hpp"

namespace ocellus::cli {
namespace {

/// It runs as fast as it can be worked out.
class BuiltInRobot final : public DrivenRobot {
 public:
  explicit BuiltInRobot(std::uint64_t seed)
      : simulator_(sim::open_floor(
            sim::draw_physique(static_cast<sim::Wheels>(seed % 3), 0.09, seed), seed)) {}

  Body& body() override { return simulator_.body(); }
  LinkedBody* linked() override { return nullptr; }
  Result<double> next_cycle() override { return ++cycles_ / sim::kFrameRate; }

 private:
  sim::Simulator simulator_;
  int cycles_ = 0;
};

class RealTimeRobot final : public DrivenRobot {
 public:
  explicit RealTimeRobot(std::unique_ptr<LinkedBody> body) : body_(std::move(body)) {
    end_on_signals();
    never_wait_to_tell();
  }

  Body& body() override { return *body_; }
  LinkedBody* linked() override { return body_.get(); }
  Result<double> next_cycle() override {
    if (is_told_to_end()) return fail("interrupted", "interrupted; the robot was told to stop");
    return body_->next_cycle();
  }

 private:
  std::unique_ptr<LinkedBody> body_;
};

Result<BodyLinks> links_of(const RobotArguments& arguments) {
  BodyLinks links = arguments.links;
  if (!arguments.simulator && !links.serial) {
    return fail("usage", "say which robot to drive, with --sim, --ssl-sim or --serial");
  }
  if (!arguments.vision && !links.camera) {
    return fail("usage", "say what sees the robot, with --vision or --camera");
  }
  if (arguments.simulator) {
    Result<UdpAddress> address = parse_udp_address(*arguments.simulator);
    if (!address) return fail(address.error());
    links.simulator = *std::move(address);
  }
  if (arguments.vision) {
    Result<UdpAddress> address = parse_udp_address(*arguments.vision);
    if (!address) return fail(address.error());
    address->interface = arguments.interface;
    links.vision = *std::move(address);
  }
  if (!links.serial) return links;
  std::vector<double> bearings = arguments.wheel_degrees;
  for (double& bearing : bearings) bearing *= kDegree;
  return round_chassis(bearings, arguments.wheel_distance, arguments.radius,
                       arguments.top_wheel_speed, arguments.metres_per_tick)
      .map([&](const Chassis& chassis) {
        links.chassis = chassis;
        return links;
      });
}

void add_chassis_options(CLI::App& command, CLI::Option* serial, RobotArguments& arguments) {
  constexpr const char* kGroup = "A serial robot";
  const auto take_wheels = [&arguments](const std::string& text) {
    if (ascii_lower(text) == "differential") return;
    for (const std::string& part : CLI::detail::split(text, ',')) {
      if (CLI::detail::lexical_cast(part, arguments.wheel_degrees.emplace_back())) continue;
      throw CLI::ValidationError("--wheels", "give bearings such as 60,180,-60, or 'differential'");
    }
  };
  CLI::Option* wheels =
      command
          .add_option_function<std::string>(
              "--wheels", take_wheels, "Its omni wheels' bearings in degrees, or 'differential'")
          ->type_name("A,B,C");
  serial->needs(wheels->needs(serial)->group(kGroup));
  const auto add_size = [&](const char* name, double& size, const char* what) {
    command.add_option(name, size, fmt::format("{} (default: {})", what, size))
        ->type_name("X")
        ->check(between(1e-7, 20))
        ->needs(serial)
        ->group(kGroup);
  };
  add_size("--wheel-distance", arguments.wheel_distance, "Metres from its centre to a wheel");
  add_size("--radius", arguments.radius, "Of its body, in metres");
  add_size("--top-wheel-speed", arguments.top_wheel_speed, "At the rim, in m/s");
  add_size("--metres-per-tick", arguments.metres_per_tick, "Of its encoders");
  command
      .add_option("--baud", arguments.links.baud, "The rate (default: the profile's, or 115200)")
      ->type_name("N")
      ->needs(serial)
      ->group(kGroup);
}

void add_link_options(CLI::App& command, RobotArguments& arguments) {
  BodyLinks& links = arguments.links;
  CLI::Option* simulated =
      command.add_option("--sim", arguments.simulated, "Drive the built-in simulator's robot N")
          ->type_name("N")
          ->check(between(0, 1e18));
  CLI::Option* simulator =
      command
          .add_option("--ssl-sim", arguments.simulator, "Drive an SSL simulator, at a team's port")
          ->type_name("HOST:PORT")
          ->excludes(simulated);
  CLI::Option* serial =
      command
          .add_option_function<std::string>(
              "--serial", [&links](const std::string& path) { links.serial = path; },
              "Drive a robot on a serial line")
          ->type_name("DEVICE")
          ->excludes(simulated, simulator);
  CLI::Option* vision =
      command.add_option("--vision", arguments.vision, "Where SSL vision packets show the robot")
          ->type_name("HOST:PORT")
          ->excludes(simulated);
  command.add_option("--camera", links.camera, "Or the serial robot's own camera")
      ->type_name("SOURCE")
      ->needs(serial)
      ->excludes(vision);
  command.add_option("--interface", arguments.interface, "The network interface of --vision")
      ->type_name("NAME")
      ->needs(vision);
  constexpr Names<int, 2> kTeams{{{kTeamColors[0], 0}, {kTeamColors[1], 1}}};
  add_choice(command, "--team", kTeams, links.robot.team, "The robot's (default: blue)");
  command.add_option("--id", links.robot.id, "The robot's (default: 0)")
      ->type_name("N")
      ->check(between(0, SslRobot::kIds - 1));
  add_chassis_options(command, serial, arguments);
}

}  // namespace

void add_robot_options(CLI::App& command, RobotArguments& arguments) {
  command.add_option("--bounds", arguments.bounds, "Where the robot's centre may be, in metres")
      ->delimiter(',')
      ->type_name("X0,Y0,X1,Y1")
      ->check(between(-30, 30))
      ->required();
  const auto add_limit = [&](const char* name, double& limit, const char* unit, double most) {
    command.add_option(name, limit, fmt::format("The most, in {} (default: {})", unit, limit))
        ->type_name("X")
        ->check(between(0.05, most));
  };
  add_limit("--speed", arguments.limits.speed, "m/s", 10);
  add_limit("--acceleration", arguments.limits.acceleration, "m/s^2", 30);
  add_limit("--spin", arguments.limits.spin, "rad/s", 30);
  add_link_options(command, arguments);
}

Result<std::unique_ptr<DrivenRobot>> open_robot(const RobotArguments& arguments,
                                                const Profile& profile) {
  if (Result<> sound = check_limits(arguments.limits, zone_of(arguments.bounds)); !sound) {
    return fail("usage", "{}", sound.error().message);
  }
  if (arguments.simulated) return std::make_unique<BuiltInRobot>(*arguments.simulated);
  Result<std::unique_ptr<LinkedBody>> body = links_of(arguments).and_then(
      [&](const BodyLinks& links) { return LinkedBody::open(links, profile); });
  if (!body) return fail(body.error());
  return std::make_unique<RealTimeRobot>(*std::move(body));
}

}  // namespace ocellus::cli
