#include "ocellus/io/linked_body.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "ocellus/io/camera_feed.hpp"
#include "ocellus/io/own_thread.hpp"
#include "ocellus/io/serial_body.hpp"
#include "ocellus/robot/seeing_body.hpp"
#include "ocellus/robot/split_training.hpp"

namespace ocellus {
namespace {

Result<> check_links(const BodyLinks& links) {
  if (links.simulator.has_value() == links.serial.has_value()) {
    return fail("usage", "give either an SSL simulator's address or a serial device to drive");
  }
  if (links.vision.has_value() == links.camera.has_value() || (links.camera && !links.serial)) {
    return fail("usage",
                "give either the address at which SSL vision packets arrive, or a serial robot's "
                "own camera");
  }
  const auto [team, id] = links.robot;
  if (team < 0 || team > 1 || id < 0 || id >= SslRobot::kIds) {
    return fail("usage", "a robot is blue or yellow, and its id is from 0 to {}",
                SslRobot::kIds - 1);
  }
  if (links.serial && !links.chassis.kinematics.is_valid()) {
    return fail("usage", "a serial robot's wheels must be described");
  }
  return {};
}

}  // namespace

Result<Chassis> round_chassis(std::span<const double> bearings, double distance, double radius,
                              double top_wheel_speed, double metres_per_tick) {
  for (const double size : {distance, radius, top_wheel_speed, metres_per_tick}) {
    if (size > 0 && size <= 20) continue;
    return fail("usage", "a robot's sizes are in metres, above 0 and at most 20, not {}", size);
  }
  std::vector<embedded::Wheel<double>> wheels;
  for (const double bearing : bearings) wheels.push_back(embedded::wheel_at(bearing, distance));
  const Kinematics kinematics =
      wheels.empty() ? Kinematics::differential(2 * distance)
                     : Kinematics::omni(wheels.data(), static_cast<int>(wheels.size()));
  if (!kinematics.is_valid()) {
    return fail("usage", "omni wheels must be three or four, and stand well apart");
  }
  return Chassis{kinematics, radius, top_wheel_speed, metres_per_tick};
}

struct LinkedBody::Parts {
  std::unique_ptr<CameraFeed> feed;
  std::optional<TimedFrame> frame;
  std::unique_ptr<SerialBody> serial;
  std::unique_ptr<Body> simulator;
  std::unique_ptr<Body> seen;  // Over one of those two.
  std::unique_ptr<SplitTrainer> trainer;
  std::span<const TimedPose> new_poses;
  double cycle_at = 0;
  std::optional<double> driven_at;

  [[nodiscard]] Body& driven() const { return serial ? *serial : *simulator; }

  Result<> open_drive(const BodyLinks& links, const Profile& profile) {
    if (links.simulator) {
      return UdpSocket::sending_to(*links.simulator).map([&](UdpSocket socket) {
        simulator = std::make_unique<SslSimulatorBody>(std::move(socket), links.robot.id);
      });
    }
    SerialPort port(links.serial.value_or(""),
                    links.baud.value_or(profile.serial.value_or(SerialSetup{}).baud));
    return port.connect(camera_clock()).map([&] {
      serial = std::make_unique<SerialBody>(std::move(port), links.chassis, [this](double) {
        return std::exchange(frame, std::nullopt);
      });
    });
  }

  Result<> open_eyes(const BodyLinks& links, const Profile& profile) {
    if (links.vision) {
      return UdpSocket::listening_at(*links.vision).map([&](UdpSocket socket) {
        seen = std::make_unique<SslWatchedBody>(driven(), std::move(socket), links.robot);
      });
    }
    if (!profile.has_colors() || !profile.camera.placed() ||
        profile.camera.view == View::kOverhead) {
      return fail("no_geometry",
                  "to drive by its own camera, a robot needs a profile with that camera's colours "
                  "and geometry; see 'ocellus calibrate'");
    }
    std::vector<CameraFeed::Camera> cameras(1);
    cameras[0].source = links.camera.value_or("");
    cameras[0].options.settings = profile.camera.sensor;
    cameras[0].options.needed_size = profile.camera.size;
    feed = std::make_unique<CameraFeed>(std::move(cameras));
    seen = std::make_unique<SeeingBody>(driven(), profile,
                                        VisionOptions{.launcher = on_own_thread, .live = true});
    return {};
  }
};

Result<std::unique_ptr<LinkedBody>> LinkedBody::open(const BodyLinks& links,
                                                     const Profile& profile) {
  auto parts = std::make_unique<Parts>();
  return check_links(links)
      .and_then([&] { return parts->open_drive(links, profile); })
      .and_then([&] { return parts->open_eyes(links, profile); })
      .map([&] { return std::unique_ptr<LinkedBody>(new LinkedBody(std::move(parts))); });
}

LinkedBody::LinkedBody(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

LinkedBody::~LinkedBody() {
  if (parts_->driven_at) std::ignore = parts_->driven().drive({}, *parts_->driven_at);
}

Result<double> LinkedBody::next_cycle() {
  constexpr double kPeriod = 1.0 / 60;
  Parts& p = *parts_;
  if (!p.feed) {
    p.cycle_at = std::max(p.cycle_at + kPeriod, camera_clock());
    std::this_thread::sleep_for(std::chrono::duration<double>(p.cycle_at - camera_clock()));
    return camera_clock();
  }
  p.frame.reset();
  return p.feed->next().map([&](std::span<const CameraFeed::News> news) {
    for (const CameraFeed::News& item : news) {
      if (item.frame != nullptr) p.frame = TimedFrame{item.frame->image.view(), item.time};
    }
    return camera_clock();
  });
}

Result<> LinkedBody::start_split_training(double delay, std::span<const float> weights) {
  if (!parts_->serial) return fail("usage", "split training is for a serial robot");
  parts_->trainer = std::make_unique<SplitTrainer>(delay, weights);
  parts_->serial->pass_other_packets_to(
      std::bind_front(&SplitTrainer::take, parts_->trainer.get()));
  return {};
}

std::vector<float> LinkedBody::trained_weights() const {
  return parts_->trainer ? parts_->trainer->weights() : std::vector<float>{};
}

const Chassis& LinkedBody::chassis() const { return parts_->seen->chassis(); }

Result<Senses> LinkedBody::sense(double now) {
  Result<Senses> senses = parts_->seen->sense(now);
  parts_->new_poses = senses.value_or(Senses{}).poses;
  return senses;
}

// The command goes first, so that it never waits behind weights or training.
Result<> LinkedBody::drive(const Twist& command, double now) {
  Parts& p = *parts_;
  p.driven_at = now;
  Result<> sent = p.seen->drive(command, now);
  if (!sent || !p.trainer) return sent;
  p.trainer->cycle(now, std::exchange(p.new_poses, {}), [&](std::span<const std::uint8_t> packet) {
    if (sent) sent = p.serial->send(packet, now);
  });
  return sent;
}

}  // namespace ocellus
