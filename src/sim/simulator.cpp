#include "ocellus/sim/simulator.hpp"

#include "camcorder.hpp"
#include "channel.hpp"
#include "mechanics.hpp"

namespace ocellus::sim {
namespace {

constexpr int kStepsPerFrame = Mechanics::kStepsPerSecond / static_cast<int>(kFrameRate);
constexpr int kStepsPerReading = Mechanics::kStepsPerSecond / 100;

/// A frame on its way. It is rendered only if it is still the newest when someone looks.
struct Capture {
  std::shared_ptr<const World> world;
  Shot shot;
};

}  // namespace

class Simulator::Robot final : public Body {
 public:
  Robot(World first, const Moment& start, const Physique& physique, const SimulatorOptions& options)
      : world(std::make_shared<World>(std::move(first))),
        moment(start),
        mechanics(physique, Chance(world->seed, kMechanicsStream)),
        physique_(physique),
        gives_frames_(options.frames),
        on_frame_(options.on_frame),
        camcorder_(options),
        chance_(world->seed, kSensesStream),
        commands_(channel<Twist>(physique.link.radio_delay, physique.link.lost_packets)),
        readings_(channel<WheelReading>(physique.link.radio_delay, physique.link.lost_packets)),
        captures_(channel<Capture>(physique.link.camera_delay, physique.link.dropped_frames)) {}

  [[nodiscard]] const Chassis& chassis() const override { return physique_.chassis; }

  Result<Senses> sense(double now) override {
    if (Result<> ran = run_until(now); !ran) return fail(ran.error());
    wheels_.clear();
    poses_.clear();
    others_.clear();
    ball_.reset();
    readings_.receive(now,
                      [&](const WheelReading& reading, double) { wheels_.push_back(reading); });
    std::optional<Capture> newest;
    captures_.receive(now, [&](Capture capture, double arrival) {
      if (gives_frames_) {
        newest = std::move(capture);
      } else {
        watch(capture.shot.moment, arrival);
      }
    });
    Senses senses{.poses = poses_, .wheels = wheels_, .others = others_, .ball = ball_};
    if (newest) senses.frame = develop(*std::move(newest));
    return senses;
  }

  Result<> drive(const Twist& command, double now) override {
    if (!std::isfinite(command.forward + command.left + command.spin)) {
      return fail("bad_command", "a command's speeds must be finite");
    }
    return run_until(now).map([&] { commands_.send(command, now); });
  }

  std::shared_ptr<const World> world;
  Moment moment;
  Mechanics mechanics;
  Shot shot;

 private:
  template <class Message>
  Channel<Message> channel(double delay, double loss) {
    return {delay, physique_.link.jitter, loss, Chance(chance_.bits(), 0)};
  }

  Result<> run_until(double now) {
    // Minutes would only be slow, but a clock that counts from 1970 would never be caught up with.
    constexpr double kLongestPause = 600;
    if (std::isnan(now) || now < now_ || now > now_ + kLongestPause) {
      return fail("bad_time", "the simulator is at {} s, and can go on by up to {} s, not to {} s",
                  now_, kLongestPause, now);
    }
    now_ = now;
    while (time() < now) step();
    return {};
  }

  [[nodiscard]] double time() const {
    return static_cast<double>(steps_) / Mechanics::kStepsPerSecond;
  }

  void step() {
    if (steps_ % kStepsPerReading == 0) readings_.send(mechanics.reading(time()), time());
    if (steps_ % kStepsPerFrame == 0) {
      Shot taken{static_cast<int>(steps_ / kStepsPerFrame), moment, mechanics.lift()};
      taken.moment.seed += taken.number;
      captures_.send({world, std::move(taken)}, time());
    }
    commands_.receive(time(), [&](const Twist& command, double arrival) {
      command_ = command;
      commanded_at_ = arrival;
    });
    mechanics.step(time() - commanded_at_ < kCommandLife ? command_ : Twist{}, *world, moment);
    ++steps_;
  }

  TimedFrame develop(Capture capture) {
    shot = std::move(capture.shot);
    const double captured = shot.number / kFrameRate;
    Rendering rendering = camcorder_.film(*capture.world, shot.moment, shot.lift, captured);
    shot.truth = std::move(rendering.truth);
    frame_ = std::move(rendering.frame);
    if (on_frame_) on_frame_(view_of(frame_), captured);
    return {view_of(frame_), captured};
  }

  Vec2 from_overhead(Vec2 position) {
    return position + physique_.overhead_noise * Vec2{chance_.normal(), chance_.normal()};
  }

  void watch(const Moment& seen, double arrival) {
    const double heading_noise = physique_.overhead_heading_noise;
    poses_.push_back({{from_overhead(seen.robot.position),
                       wrapped(chance_.normal(seen.robot.heading, heading_noise))},
                      arrival});
    for (const Pose& other : seen.others) {
      others_.push_back({from_overhead(other.position), world->robot_radius, arrival});
    }
    if (!seen.balls.empty()) ball_ = from_overhead(seen.balls.front().position);
  }

  Physique physique_;
  bool gives_frames_;
  decltype(SimulatorOptions::on_frame) on_frame_;
  Camcorder camcorder_;
  Chance chance_;
  Channel<Twist> commands_;
  Channel<WheelReading> readings_;
  Channel<Capture> captures_;

  double now_ = 0;
  std::int64_t steps_ = 0;
  Twist command_{};
  double commanded_at_ = 0;
  RgbImage frame_;
  std::vector<WheelReading> wheels_;
  std::vector<TimedPose> poses_;
  std::vector<OtherRobot> others_;
  std::optional<Vec2> ball_;
};

Simulator::Simulator(World world, const Moment& start, const Physique& physique,
                     const SimulatorOptions& options)
    : robot_(std::make_unique<Robot>(std::move(world), start, physique, options)) {}
Simulator::~Simulator() = default;

Body& Simulator::body() { return *robot_; }
const World& Simulator::world() const { return *robot_->world; }
const Moment& Simulator::moment() const { return robot_->moment; }
const Shot& Simulator::shot() const { return robot_->shot; }
int Simulator::contacts() const { return robot_->mechanics.contacts(); }

void Simulator::set_world(World world) {
  robot_->world = std::make_shared<World>(std::move(world));
}
void Simulator::set_moment(const Moment& moment) { robot_->moment = moment; }

void Simulator::carry(const Pose& to, double seconds) {
  robot_->mechanics.carry(robot_->moment.robot, to, seconds);
}

}  // namespace ocellus::sim
