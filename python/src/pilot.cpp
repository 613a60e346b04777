#include "ocellus/robot/pilot.hpp"

#include <algorithm>

#include "bindings.hpp"
#include "ocellus/drive/learn.hpp"
#include "ocellus/field/teams.hpp"
#include "ocellus/formats/pilot_text.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/linked_body.hpp"
#include "ocellus/robot/test_drive.hpp"

namespace ocellus::python {
namespace {

using namespace py::literals;
using ZoneCorners = std::array<double, 4>;
using WheelBearings = std::optional<std::vector<double>>;

Zone zone_between(const ZoneCorners& corners) {
  return {{corners[0], corners[1]}, {corners[2], corners[3]}};
}

Chassis chassis_from(const WheelBearings& wheels, double distance, double radius, double top_speed,
                     double metres_per_tick) {
  return unwrap(round_chassis(wheels.value_or(std::vector<double>{}), distance, radius, top_speed,
                              metres_per_tick));
}

/// A robot whose poses the caller gives, and whose commands the caller sends.
class ManualBody final : public Body {
 public:
  explicit ManualBody(const Chassis& chassis) : chassis_(chassis) {}

  void see(double time, const PoseTuple& pose, const std::vector<std::array<double, 2>>& others,
           const std::optional<double>& radius) {
    coming_.poses.push_back({as_pose(pose), time});
    for (const auto [x, y] : others) {
      coming_.others.push_back({{x, y}, radius.value_or(chassis_.radius), time});
    }
  }

  [[nodiscard]] const Chassis& chassis() const override { return chassis_; }
  Result<Senses> sense(double /*now*/) override {
    given_ = std::exchange(coming_, {});
    return Senses{.poses = given_.poses, .others = given_.others};
  }
  Result<> drive(const Twist& twist, double /*now*/) override {
    command = {twist.forward, twist.left, twist.spin};
    return {};
  }

  std::tuple<double, double, double> command;

 private:
  struct Seen {
    std::vector<TimedPose> poses;
    std::vector<OtherRobot> others;
  };

  Chassis chassis_;
  Seen coming_;
  Seen given_;
};

/// A `LinkedBody` that may be closed, and that other threads cannot use while one waits.
class ClosableBody final : public Body {
 public:
  ClosableBody(const BodyLinks& links, const Profile& profile)
      : body_(unwrap(LinkedBody::open(links, profile))), chassis_(body_->chassis()) {}

  double next_cycle() {
    LinkedBody& body = *unwrap(usable());
    is_waiting_ = true;
    const Result<double> now = [&] {
      const py::gil_scoped_release release;
      return body.next_cycle();
    }();
    is_waiting_ = false;
    return unwrap(now);
  }

  void close() {
    if (body_) unwrap(usable());
    body_.reset();
  }

  [[nodiscard]] const Chassis& chassis() const override { return chassis_; }
  Result<Senses> sense(double now) override {
    return usable().and_then([&](LinkedBody* body) { return body->sense(now); });
  }
  Result<> drive(const Twist& command, double now) override {
    return usable().and_then([&](LinkedBody* body) { return body->drive(command, now); });
  }

 private:
  [[nodiscard]] Result<LinkedBody*> usable() const {
    if (!body_) return fail("closed", "the body has been closed");
    if (is_waiting_) return fail("busy", "another thread is waiting for this body's next cycle");
    return body_.get();
  }

  std::unique_ptr<LinkedBody> body_;
  Chassis chassis_;
  bool is_waiting_ = false;
};

BodyLinks watched_at(const std::optional<std::string>& vision, const std::string& interface,
                     std::string_view team, int id) {
  BodyLinks links;
  links.robot = {static_cast<int>(std::ranges::find(kTeamColors, team) - kTeamColors.begin()), id};
  if (!vision) return links;
  UdpAddress address = unwrap(parse_udp_address(*vision));
  address.interface = interface;
  links.vision = std::move(address);
  return links;
}

void bind_bodies(py::module_& module) {
  const py::class_<Body> body(module, "Body", "A robot to drive.");
  py::class_<ManualBody, Body>(module, "ManualBody", "A robot that you watch and command yourself.")
      .def(py::init([](const WheelBearings& wheels, double distance, double radius, double top) {
             return std::make_unique<ManualBody>(chassis_from(wheels, distance, radius, top, 1));
           }),
           "wheels"_a, py::kw_only(), "wheel_distance"_a = 0.08, "radius"_a = 0.09,
           "top_wheel_speed"_a = 1.2)
      .def("see", &ManualBody::see, "t"_a, "pose"_a, "others"_a = py::tuple(), py::kw_only(),
           "radius"_a = py::none(),
           "Tells of a pose, and of other robots' positions, as they arrive.")
      .def_readonly("command", &ManualBody::command, "The latest (forward, left, spin) to send.");

  py::class_<ClosableBody, Body>(module, "LinkedBody", "A robot at the end of its links.")
      .def_static(
          "ssl_simulator",
          [](const std::string& control, const std::string& vision, std::string_view team, int id,
             const std::string& interface) {
            BodyLinks links = watched_at(vision, interface, team, id);
            links.simulator = unwrap(parse_udp_address(control));
            return std::make_unique<ClosableBody>(links, Profile{});
          },
          "control"_a, "vision"_a, py::kw_only(), "team"_a = "blue", "id"_a = 0, "interface"_a = "")
      .def_static(
          "serial",
          [](const std::filesystem::path& device, const WheelBearings& wheels, double distance,
             double radius, double top, double tick, std::optional<int> baud,
             const std::optional<std::string>& camera, const NotedProfile* noted,
             const std::optional<std::string>& vision, std::string_view team, int id,
             const std::string& interface) {
            BodyLinks links = watched_at(vision, interface, team, id);
            links.serial = device;
            links.baud = baud;
            links.chassis = chassis_from(wheels, distance, radius, top, tick);
            links.camera = camera;
            return std::make_unique<ClosableBody>(links,
                                                  noted != nullptr ? noted->profile : Profile{});
          },
          "device"_a, "wheels"_a, py::kw_only(), "wheel_distance"_a = 0.08, "radius"_a = 0.09,
          "top_wheel_speed"_a = 1.2, "metres_per_tick"_a = 0.001, "baud"_a = py::none(),
          "camera"_a = py::none(), "profile"_a = py::none(), "vision"_a = py::none(),
          "team"_a = "blue", "id"_a = 0, "interface"_a = "")
      .def("next_cycle", &ClosableBody::next_cycle, "Waits for the next cycle, and gives its time.")
      .def("close", &ClosableBody::close, "Tells the robot to stop, and lets go of its links.")
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", [](ClosableBody& self, const py::args&) { self.close(); });
}

void bind_test_drive(py::module_& module) {
  py::class_<TestDrive>(module, "TestDrive", "A robot drives about, to learn its slip and latency.")
      .def(py::init([](Body& body, const ZoneCorners& bounds, double seconds, double speed,
                       double acceleration, double spin, std::uint64_t seed) {
             return unwrap(TestDrive::start(
                 body, {zone_between(bounds), {speed, acceleration, spin}, seconds, seed}));
           }),
           py::keep_alive<1, 2>(), "body"_a, "bounds"_a, py::kw_only(), "seconds"_a = 60.0,
           "speed"_a = 1.0, "acceleration"_a = 2.0, "spin"_a = 3.0, "seed"_a = 0)
      .def(
          "cycle", [](TestDrive& self, double now) { unwrap(self.cycle(now)); }, "t"_a,
          "Senses, and sends one command.")
      .def_property_readonly("is_over", &TestDrive::is_over)
      .def(
          "save",
          [](const TestDrive& self, const std::filesystem::path& path) {
            unwrap(write_file(path, drive_log_csv(self.log()), Durability::kSynced));
          },
          "path"_a, "Writes its log as CSV.")
      .def(
          "learn",
          [](const TestDrive& self, bool network) {
            const std::vector logs{self.log()};
            return unlocked([&] { return learn_drive(logs, {.network = network}); });
          },
          py::kw_only(), "network"_a = true, "As learn_drive() on its log.");
}

void bind_pilot_itself(py::module_& module) {
  const auto make = [](Body& body, const DriveModel& model, const ZoneCorners& bounds,
                       const std::vector<ZoneCorners>& keep_out, double speed, double acceleration,
                       double spin, double margin, double settling, double trust) {
    PilotOptions options{zone_between(bounds), {}, {speed, acceleration, spin}, margin, settling};
    options.trust = trust;
    for (const ZoneCorners& corners : keep_out) options.keep_out.push_back(zone_between(corners));
    unwrap(check_limits(options.limits, options.bounds));
    return Pilot(body, model, options);
  };
  py::class_<Pilot> pilot(module, "Pilot", "Drives a robot to a goal among other robots.");
  pilot
      .def(py::init(make), py::keep_alive<1, 2>(), "body"_a, "drive"_a, "bounds"_a, py::kw_only(),
           "keep_out"_a = py::tuple(), "speed"_a = 1.0, "acceleration"_a = 2.0, "spin"_a = 3.0,
           "margin"_a = PilotOptions{}.margin, "settling"_a = PilotOptions{}.settling,
           "trust"_a = PilotOptions{}.trust)
      .def(
          "go_to",
          [](Pilot& self, double x, double y, std::optional<double> heading) {
            heading ? self.go_to(Pose{{x, y}, *heading}) : self.go_to(Vec2{x, y});
          },
          "x"_a, "y"_a, "heading"_a = py::none())
      .def("stop", &Pilot::stop)
      .def(
          "cycle",
          [](Pilot& self, double now) {
            unwrap(self.cycle(now));
            return name_of(self.status());
          },
          "t"_a, "Senses, sends one command, and gives the status.")
      .def_property_readonly("status", [](const Pilot& self) { return name_of(self.status()); })
      .def_property_readonly("pose", [](const Pilot& self) { return as_tuple(self.pose()); })
      .def_property_readonly("ball", [](const Pilot& self) { return as_tuple(self.senses().ball); })
      .def_property_readonly("path", [](const Pilot& self) {
        py::list path;
        for (const Vec2 point : self.route().path) path.append(as_tuple(point));
        return path;
      });
  show_attributes(pilot, {"status", "pose"});
}

}  // namespace

void bind_pilot(py::module_& module) {
  bind_bodies(module);
  bind_test_drive(module);
  bind_pilot_itself(module);
}

}  // namespace ocellus::python
