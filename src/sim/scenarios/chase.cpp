#include "chase.hpp"

#include "../draw.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/overlay.hpp"
#include "ocellus/robot/calibrator.hpp"

namespace ocellus::sim {
namespace {

constexpr double kCycle = 1 / kFrameRate;

World draw_rig(const Field& field, const TrialOptions& options) {
  const bool has_mirror = options.seed % 2 == 0;
  return draw_world(field, has_mirror ? View::kMirror : View::kForward,
                    options.size.value_or(has_mirror ? Size{208, 208} : Size{208, 160}),
                    options.seed);
}

}  // namespace

Chase::Chase(const TrialOptions& options)
    : options_(options),
      chance_(options.seed, kScenarioStream),
      field_(preset_field(chance_.happens(0.5) ? "rcj-2026" : "rcj-2020").value()),
      world_(draw_rig(field_, options)),
      simulator_(
          world_, draw_moment(world_, 0),
          draw_physique(static_cast<Wheels>(chance_.below(3)), world_.robot_radius, options.seed),
          {.executor = options.executor, .on_frame = options.on_frame}),
      controller_(simulator_.body().chassis(), {.speed = 1, .acceleration = 3, .spin = 4}) {}

World Chase::lit(const Dimmer& setting) const {
  constexpr double kNeutral = 1e6 / 4000;
  const Color from = color_of_temperature(1e6 / kNeutral);
  const Color to = color_of_temperature(1e6 / (kNeutral + setting.mireds));
  World world = world_;
  world.lighting = scaled(world.lighting, static_cast<float>(setting.lux / 1000) *
                                              Color{to.x / from.x, 1, to.z / from.z});
  return world;
}

Result<Profile> Chase::calibrate(std::span<const Dimmer> settings) const {
  constexpr int kFrames = 10;
  std::optional<Profile> profile;
  std::vector<Palette> palettes;
  for (const Dimmer& setting : settings) {
    Calibrator calibrator(
        field_,
        {.view = world_.view, .executor = options_.executor, .colors_only = profile.has_value()});
    const World world = lit(setting);
    for (int i = 0; i < kFrames; ++i) {
      const Moment moment = draw_moment(world, kFrames * palettes.size() + i);
      const RgbImage frame = render(world, moment, *options_.executor).frame;
      if (Result<> added = calibrator.add(view_of(frame), "the camera"); !added) {
        return fail(added.error());
      }
    }
    Result<Calibration> calibration = calibrator.finish(profile ? &*profile : nullptr);
    if (!calibration) return fail(calibration.error());
    palettes.push_back(calibration->profile.palette);
    if (!profile) profile = std::move(calibration->profile);
  }
  profile->other_palettes.assign(palettes.begin() + 1, palettes.end());
  return *std::move(profile);
}

// It stays off the walls, and is kicked away when caught or long unreached.
void Chase::roll_ball() {
  constexpr double kDrag = 0.6;
  constexpr int kPatience = 90;
  Moment moment = simulator_.moment();
  Vec2& ball = moment.balls.front().position;
  const Vec2 corner = floor_corner(world_) - 3.5 * world_.robot_radius * Vec2{1, 1};
  const bool caught = norm(ball - moment.robot.position) < 2.5 * world_.robot_radius;
  if ((caught && cycles_ > kicked_at_ + 10) || cycles_ > kicked_at_ + kPatience) {
    const Vec2 away = chance_.in_box(corner) - ball;
    ball_velocity_ = (chance_.uniform(0.6, 1.4) / norm(away)) * away;
    kicked_at_ = cycles_;
  }
  if (std::abs(ball.x) > corner.x) ball_velocity_.x = std::copysign(ball_velocity_.x, -ball.x);
  if (std::abs(ball.y) > corner.y) ball_velocity_.y = std::copysign(ball_velocity_.y, -ball.y);
  ball_velocity_ = (1 - kDrag * kCycle) * ball_velocity_;
  ball = ball + kCycle * ball_velocity_;
  simulator_.set_moment(moment);
}

Result<std::optional<TimedFrame>> Chase::cycle() {
  roll_ball();
  const double now = ++cycles_ / kFrameRate;
  const Result<Senses> senses = simulator_.body().sense(now);
  if (!senses) return fail(senses.error());
  const Pose& robot = simulator_.moment().robot;
  const Vec2 ball = simulator_.moment().balls.front().position;
  const Twist command = controller_.steer(robot, {ball, angle_of(ball - robot.position)}, kCycle);
  return simulator_.body().drive(command, now).map([&] { return senses->frame; });
}

void Chase::film(const TimedFrame& frame, Vision& vision, const Scene& scene,
                 const Profile& profile) const {
  if (!options_.film) return;
  options_.film(draw_overlay(frame.image, vision.labels(frame.image), scene, profile));
}

Trial run_chase(const TrialOptions& options, Result<> (*play)(Chase&, Trial&)) {
  Chase chase(options);
  Trial trial;
  if (const Result<> done = play(chase, trial); !done)
    trial.failures.push_back(done.error().message);
  return trial;
}

}  // namespace ocellus::sim
