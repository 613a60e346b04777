#include "tour_exam.hpp"

#include <algorithm>

#include "ocellus/drive/trail.hpp"
#include "ocellus/robot/vision.hpp"
#include "ocellus/sim/score.hpp"
#include "venues.hpp"

namespace ocellus::sim {
namespace {

constexpr int kPoses = 20;
constexpr double kLeastShare = 0.9;  // Of precision and of recall.
constexpr double kFailingPosition = 0.15;
constexpr double kFailingHeading = 10 * kDegree;

/// How many pixels of each class got each label. As in `Score`, those on a border are left out.
class Confusion {
 public:
  explicit Confusion(int colors) : counts_({colors + 1, colors + 1}) {}

  void add(const Plane<Label>& truth, const LabelImage& labels) {
    for (int y = 1; y + 1 < truth.height(); ++y) {
      for (int x = 1; x + 1 < truth.width(); ++x) {
        const Label label = truth(x, y);
        if (std::ranges::count(
                std::array{truth(x - 1, y), truth(x + 1, y), truth(x, y - 1), truth(x, y + 1)},
                label) == 4) {
          ++counts_(label, labels(x, y));
        }
      }
    }
  }

  /// The share that is right, and the class that most of the rest is mixed up with.
  struct Share {
    double right = 0;
    Label rival = kUnknown;
  };
  [[nodiscard]] Share recall(Label label) const {
    return share(label, [&](int other) { return counts_(label, other); });
  }
  [[nodiscard]] Share precision(Label label) const {
    return share(label, [&](int other) { return counts_(other, label); });
  }

 private:
  [[nodiscard]] Share share(Label label, const auto& count_with) const {
    double all = 0;
    Label rival = kUnknown;
    for (int other = 0; other < counts_.width(); ++other) {
      all += count_with(other);
      if (other != label && count_with(other) > count_with(rival)) rival = other;
    }
    return {counts_(label, label) / std::max(all, 1.0), rival};
  }

  Plane<int> counts_;
};

class Exam {
 public:
  Exam(const Profile& profile, Simulator& simulator, double now, Trial& trial)
      : profile_(profile),
        simulator_(simulator),
        now_(now),
        trial_(trial),
        vision_(profile, {.light_method = LightMethod::kOff}),
        trail_(simulator.body().chassis()),
        score_(profile.field),
        confusion_(static_cast<int>(profile.field.colors.size())) {}

  Result<> try_pose(const Pose& pose) {
    constexpr double kCycle = 0.15;
    constexpr Twist kTurn{0, 0, 2};
    Moment moment = simulator_.moment();
    moment.robot = pose;
    simulator_.set_moment(moment);
    const double put_down_at = now_;
    Body& body = simulator_.body();
    double turned = 0;
    for (double heading = pose.heading;;) {
      for (int cycle = 0; cycle < 2; ++cycle, now_ += kCycle) {
        if (Result<> driven = body.drive(kTurn, now_); !driven) return driven;
      }
      const Result<Senses> senses = body.sense(now_);
      if (!senses) return fail(senses.error());
      for (const WheelReading& reading : senses->wheels) trail_.add(reading);
      if (!senses->frame) continue;
      const TimedFrame& frame = *senses->frame;
      Motion motion;
      if (const auto then = trail_.at(frame.time)) motion = {then->odometry, then->gyro};
      const Result<const Scene*> scene = vision_.process(frame.image, frame.time, motion);
      if (!scene) return fail(scene.error());
      if (frame.time <= put_down_at + 1 / kFrameRate) continue;

      const Pose truth = simulator_.shot().moment.robot;
      turned += wrapped(truth.heading - std::exchange(heading, truth.heading));
      const bool is_last = turned > 2 * kPi - kTurn.spin * kCycle;
      judge_pose(**scene, truth, is_last);
      if (!is_last) continue;
      const LabelImage labels = vision_.labels(frame.image);
      score_.add(simulator_.shot().truth, labels, (*scene)->objects);
      confusion_.add(simulator_.shot().truth.labels, labels);
      return {};
    }
  }

  void give_marks() {
    const Field& field = profile_.field;
    bool all = true;
    for (int label = 1; label <= std::ssize(field.colors); ++label) {
      const Confusion::Share precision = confusion_.precision(label);
      const Confusion::Share recall = confusion_.recall(label);
      const bool passes = std::min(precision.right, recall.right) >= kLeastShare;
      note("color_learned", passes);
      if (passes) continue;
      all = false;
      trial_.failures.push_back(fmt::format(
          "{} has a precision of {:.1f}% (against {}) and a recall of {:.1f}% (against {})",
          field.name_of(label), 100 * precision.right, field.name_of(precision.rival),
          100 * recall.right, field.name_of(recall.rival)));
    }
    note("all_learned", all);
    note("segmentation", score_.accuracy());
  }

 private:
  void note(const std::string& samples, double value) { trial_.samples[samples].push_back(value); }

  void judge_pose(const Scene& scene, const Pose& truth, bool is_last) {
    if (is_last) note("has_pose", scene.pose.has_value());
    if (!scene.pose) return;
    const double position = norm(scene.pose->position - truth.position);
    const double heading = std::abs(wrapped(scene.pose->heading - truth.heading));
    if (scene.localisation.status == PoseStatus::kSeen) {
      note("seen", 1);
      note("wrong", position > kFailingPosition || heading > kFailingHeading);
    }
    if (!is_last) return;
    note("position", position);
    note("heading", heading);
  }

  const Profile& profile_;
  Simulator& simulator_;
  double now_;
  Trial& trial_;
  Vision vision_;
  Trail trail_;
  Score score_;
  Confusion confusion_;
};

/// Anywhere on the floor, near or far, from which the landmark is not hidden, edge-on or overhead.
Pose draw_pose_facing(const Landmark& landmark, const World& world, Chance& chance) {
  constexpr double kLeastWidth = 1.5 * kDegree;
  constexpr double kHighest = 10 * kDegree;
  const Vec2 middle = (landmark.from + landmark.to) / 2;
  const double rise = (landmark.bottom + landmark.top) / 2 - world.camera.position.z;
  Vec2 place;
  const auto hides = [&](const Landmark& other) {
    return other.from != landmark.from && gap_between({place, middle}, {other.from, other.to}) == 0;
  };
  for (int attempt = 0; attempt < 200; ++attempt) {
    place = draw_free_place(world, chance);
    const double width = wrapped(angle_of(landmark.to - place) - angle_of(landmark.from - place));
    if (std::abs(width) > kLeastWidth && std::atan2(rise, norm(middle - place)) < kHighest &&
        std::ranges::none_of(world.field.landmarks, hides)) {
      break;
    }
  }
  return {place, angle_of(middle - place)};
}

}  // namespace

Result<> examine(const Profile& profile, Simulator& simulator, double now, Chance& chance,
                 Trial& trial) {
  Exam exam(profile, simulator, now, trial);
  const World& world = simulator.world();
  for (int i = 0; i < kPoses; ++i) {
    const Landmark& landmark = world.field.landmarks[i % world.field.landmarks.size()];
    if (Result<> tried = exam.try_pose(draw_pose_facing(landmark, world, chance)); !tried) {
      return tried;
    }
  }
  exam.give_marks();
  return {};
}

}  // namespace ocellus::sim
