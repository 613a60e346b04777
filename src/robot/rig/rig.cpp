#include "ocellus/robot/rig.hpp"

#include <algorithm>
#include <utility>

#include "ocellus/robot/channel_order.hpp"
#include "ocellus/robot/scene_fusion.hpp"
#include "ocellus/vision/field_merge.hpp"

namespace ocellus {
namespace {

constexpr std::string_view kSourceLost = "source_lost";

/// Seconds for which a camera's scene still counts beside newer ones.
constexpr double kSceneLife = 0.15;
constexpr double kLastingDisagreement = 1;

struct Eye {
  std::optional<Vision> vision;
  std::optional<ChannelWatch> channels;
  std::optional<Pose> placed_at;  ///< For the `Vision` that is yet to be made.
  const Scene* unmounted = nullptr;
  Scene scene;
  bool used = false;
  bool lost = false;
  bool has_news = false;
};

Pose of_camera(const Pose& robot, const Mount& mount) {
  return {robot.to_field(mount.position), robot.heading + mount.heading};
}

void add_once(std::vector<std::string_view>& events, std::string_view event) {
  if (std::ranges::count(events, event) == 0) events.push_back(event);
}

}  // namespace

struct Rig::State {
  Profile profile;
  VisionOptions options;
  std::vector<Eye> eyes = std::vector<Eye>(profile.camera_count());

  // The first camera to be prepared decides between these.
  std::optional<SceneFusion> on_robot;
  std::optional<FieldMerge> overhead;

  std::vector<const Scene*> current = std::vector<const Scene*>(eyes.size());
  Scene merged;
  std::optional<double> agreed_at;
  bool told_of_disagreement = false;

  void gather() {
    double now = -INFINITY;
    for (const Eye& eye : eyes) {
      if (eye.has_news) now = std::max(now, eye.scene.time);
    }
    std::optional<double> newest;
    for (std::size_t i = 0; i < eyes.size(); ++i) {
      const Eye& eye = eyes[i];
      const double time = eye.scene.time;
      const bool recent = eye.used && !options.stills && std::abs(now - time) < kSceneLife;
      current[i] = !eye.lost && (eye.has_news || recent) ? &eye.scene : nullptr;
      if (current[i] != nullptr) newest = std::max(time, newest.value_or(time));
    }
    merged.time = newest.value_or(now);
  }

  void combine() {
    const double time = merged.time;
    if (overhead) {
      merged = overhead->merge(current);
    } else if (on_robot) {
      if (options.stills) on_robot->reset();
      on_robot->fuse(current, merged);
    }
    merged.time = time;
    merged.floor_outline.clear();
    merged.events.clear();
    merged.light = {};
    bool first = true;
    for (const Scene* scene : current) {
      if (scene != nullptr &&
          (std::exchange(first, false) || scene->light.status > merged.light.status)) {
        merged.light = scene->light;
      }
    }
    for (const Eye& eye : eyes) {
      if (!eye.has_news && !eye.lost) continue;
      for (const std::string_view event : eye.scene.events) add_once(merged.events, event);
    }
  }

  void watch_agreement() {
    if (!agreed_at || !on_robot || !on_robot->disagreed()) agreed_at = merged.time;
    if (merged.time - *agreed_at > kLastingDisagreement &&
        !std::exchange(told_of_disagreement, true)) {
      merged.events.emplace_back("cameras_disagree");
    }
  }
};

Rig::Rig(const Profile& profile, const VisionOptions& options)
    : state_(new State{.profile = profile, .options = options}) {}
Rig::Rig(Rig&&) noexcept = default;
Rig& Rig::operator=(Rig&&) noexcept = default;
Rig::~Rig() = default;

Result<> Rig::prepare(int camera) {
  State& s = *state_;
  Eye& eye = s.eyes.at(camera);
  if (eye.vision) return {};
  const Profile& own = s.profile.camera_at(camera);
  if (Result<> usable = check_has_colors(own); !usable) return usable;
  const bool overhead = own.camera.view == View::kOverhead;
  if (overhead ? s.on_robot.has_value() : s.overhead.has_value()) {
    return fail("mixed_views", "overhead cameras and a robot's own cannot make one scene");
  }
  if (overhead && !s.overhead) s.overhead.emplace(own.field);
  if (!overhead && !s.on_robot) s.on_robot.emplace(own.field);
  eye.vision.emplace(camera_alone(s.profile, camera), s.options);
  eye.channels.emplace(own);
  if (eye.placed_at) eye.vision->place(*eye.placed_at);
  return {};
}

Result<const Scene*> Rig::look(int camera, const ImageView& frame, double time,
                               const Motion& motion) {
  if (Result<> ready = prepare(camera); !ready) return fail(ready.error());
  Eye& eye = state_->eyes[camera];
  const Mount& mount = state_->profile.camera_at(camera).camera.mount;
  Motion own = motion;
  if (own.odometry) own.odometry = of_camera(*own.odometry, mount);
  return eye.vision->process(frame, time, own).map([&](const Scene* scene) {
    eye.unmounted = scene;
    eye.scene.objects.reserve(scene->objects.capacity());
    eye.scene.floor_outline.reserve(scene->floor_outline.capacity());
    eye.scene.localisation.candidates.reserve(scene->localisation.candidates.capacity());
    eye.scene = *scene;
    apply_mount(mount, eye.scene);
    if (eye.channels->look(frame, *scene)) eye.scene.events.emplace_back("channels_swapped");
    eye.used = eye.has_news = true;
    eye.lost = false;
    return &std::as_const(eye.scene);
  });
}

const Scene& Rig::lose(int camera, double time) {
  Eye& eye = state_->eyes.at(camera);
  eye.scene = {.time = time, .events = {kSourceLost}, .light = eye.scene.light};
  eye.used = eye.lost = eye.has_news = true;
  return eye.scene;
}

const Scene& Rig::merge() {
  State& s = *state_;
  const bool has_news = std::ranges::any_of(s.eyes, &Eye::has_news);
  // A lone camera's scene needs no merging, and keeps its own order and tracks.
  const auto prepared =
      std::ranges::count_if(s.eyes, [](const Eye& eye) { return eye.vision || eye.used; });
  const auto lone = std::ranges::find_if(s.eyes, &Eye::used);
  if (has_news && prepared > 1) {
    s.gather();
    s.combine();
    s.watch_agreement();
  }
  for (Eye& eye : s.eyes) eye.has_news = false;
  if (!has_news) s.merged.events.clear();
  return prepared == 1 && lone != s.eyes.end() ? lone->scene : s.merged;
}

int Rig::camera_of(const SeenObject& object) const {
  const auto eye = std::ranges::find_if(state_->eyes, [&](const Eye& each) {
    return std::ranges::any_of(each.scene.objects, [&](const SeenObject& own) {
      return own.kind == object.kind && own.pixel == object.pixel;
    });
  });
  return eye == state_->eyes.end() ? 0 : static_cast<int>(eye - state_->eyes.begin());
}

bool Rig::is_lost(int camera) const { return state_->eyes.at(camera).lost; }

void Rig::place(const Pose& pose) {
  State& s = *state_;
  if (s.on_robot) s.on_robot->reset();
  for (int camera = 0; camera < std::ssize(s.eyes); ++camera) {
    Eye& eye = s.eyes[camera];
    eye.placed_at = of_camera(pose, s.profile.camera_at(camera).camera.mount);
    if (eye.vision) eye.vision->place(*eye.placed_at);
  }
}

const Scene& Rig::unmounted(int camera) const { return *state_->eyes.at(camera).unmounted; }

LabelImage Rig::labels(int camera, const ImageView& frame) {
  return state_->eyes.at(camera).vision.value().labels(frame);
}

bool Rig::roll_back(int camera) {
  std::optional<Vision>& vision = state_->eyes.at(camera).vision;
  return vision && vision->roll_back();
}

bool Rig::roll_back_camera(int camera) {
  std::optional<Vision>& vision = state_->eyes.at(camera).vision;
  return vision && vision->roll_back_camera();
}

Profile Rig::profile() const {
  Profile whole = state_->profile;
  for (const Eye& eye : state_->eyes) {
    if (!eye.vision) continue;
    Profile own = eye.vision->profile();
    const std::string name = own.camera.name;
    whole = with_camera(whole, std::move(own), name).value_or(whole);
  }
  return whole;
}

}  // namespace ocellus
