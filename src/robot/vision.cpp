#include "ocellus/robot/vision.hpp"

#include <algorithm>
#include <cmath>

#include "light/adaptation.hpp"
#include "mirror_keeper.hpp"
#include "ocellus/color/segmenter.hpp"
#include "ocellus/vision/object_finder.hpp"
#include "ocellus/vision/ridges.hpp"
#include "ocellus/vision/robot_tracker.hpp"
#include "ocellus/vision/tracker.hpp"
#include "ranging.hpp"

namespace ocellus {
namespace {

// The part of `Vision` that sees robots from above.
struct Robots {
  explicit Robots(const Profile& profile)
      : finder(profile.field, profile.camera.placed(), profile.camera.flipped),
        tracker(finder.teams()) {
    others.reserve(ObjectFinder::kUsualBlobs);
  }

  // A tag may have a patch, or a fringe, of the ball's colour.
  std::span<const Candidate> without_tags(std::span<const Candidate> candidates) {
    others.clear();
    std::ranges::copy_if(candidates, std::back_inserter(others),
                         [&](const Candidate& each) { return !finder.covers(each.centre); });
    return others;
  }

  RobotFinder finder;
  RobotTracker tracker;
  std::vector<Candidate> others;
};

}  // namespace

struct Vision::State {
  State(Profile given, const VisionOptions& given_options)
      : profile(std::move(given)),
        options(given_options),
        floor(profile.field.floor.color),
        line(profile.field.lines ? profile.field.lines->color : floor),
        adaptation(profile, options),
        finder(targets_of(profile.field, camera.view)),
        tracker(finder.targets(), camera.size) {
    if (std::optional<Camera> placed = camera.placed(); placed && camera.placement) {
      ranging.emplace(profile, *std::move(placed), *camera.placement);
    }
    if (camera.view == View::kOverhead && profile.field.markers != Markers::kNone) {
      robots.emplace(profile);
      scene.objects.reserve(RobotFinder::kMostRobots + finder.targets().size());
    }
    if (!options.stills && MirrorKeeper::can_keep(profile)) keeper.emplace(profile, options);
    scene.events.reserve(6);
    follow_palette();
  }

  // True if it has changed. Segmenters are kept for as long as their palettes, so that a switch
  // costs nothing.
  bool follow_palette() {
    if (palette == adaptation.palette()) return false;
    palette = adaptation.palette();
    std::erase_if(segmenters, [](const Ready& ready) { return ready.palette.expired(); });
    auto ready = std::ranges::find(segmenters, palette,
                                   [](const Ready& each) { return each.palette.lock(); });
    if (ready == segmenters.end()) {
      const SegmenterOptions wanted{.classes = profile.field.object_colors(),
                                    .executor = options.executor};
      ready = segmenters.insert(ready, {palette, {palette->table, camera.hidden, wanted}});
    }
    segmenter = &ready->segmenter;
    const std::optional<Walls>& walls = profile.field.walls;
    wall = walls && palette->find(walls->color) != nullptr ? walls->color : kUnknown;
    if (ranging) ranging->use(*palette);
    return true;
  }

  void use(CameraSetup refitted) {
    palette.reset();
    segmenters.clear();
    profile.camera = std::move(refitted);
    ranging.emplace(profile, *camera.placed(), *camera.placement);
    follow_palette();
    // That keeps the robot in its half of a symmetric field.
    if (const std::optional<Pose> pose = keeper->last_pose()) ranging->place(*pose);
  }

  struct Ready {
    std::weak_ptr<const Palette> palette;
    Segmenter segmenter;
  };

  Profile profile;
  const CameraSetup& camera = profile.camera;
  VisionOptions options;
  Label floor;
  Label line;
  Label wall = kUnknown;

  Adaptation adaptation;
  std::shared_ptr<const Palette> palette;
  std::vector<Ready> segmenters;
  Segmenter* segmenter = nullptr;

  LabelImage grid;
  FloorOutline outline;
  ObjectFinder finder;
  Tracker tracker;
  std::span<const Blob> blobs;
  std::optional<Robots> robots;
  std::optional<Ranging> ranging;
  std::optional<MirrorKeeper> keeper;
  Scene scene;
};

Result<> check_frame(const CameraSetup& camera, const ImageView& frame) {
  if (Result<> layout = check_layout(frame.format, frame.size, frame.stride); !layout) {
    return layout;
  }
  if (frame.format == PixelFormat::kGray) {
    return fail("grey_frame", "the frame is grey; finding objects by colour needs a colour camera");
  }
  if (frame.size != camera.size) {
    return fail("wrong_size",
                "the frame is {}x{}, but the profile was calibrated on {}x{}; set the camera to "
                "that size, or calibrate again",
                frame.size.width, frame.size.height, camera.size.width, camera.size.height);
  }
  return {};
}

Vision::Vision(const Profile& profile, const VisionOptions& options)
    : state_(std::make_unique<State>(profile, options)) {}
Vision::Vision(Vision&&) noexcept = default;
Vision& Vision::operator=(Vision&&) noexcept = default;
Vision::~Vision() = default;

Result<const Scene*> Vision::process(const ImageView& frame, double time, const Motion& motion) {
  State& s = *state_;
  if (Result<> usable = check_frame(s.camera, frame); !usable) return fail(usable.error());

  s.scene.time = time;
  s.scene.events.clear();
  if (auto refitted = s.keeper ? s.keeper->collect(s.scene) : std::nullopt)
    s.use(*std::move(refitted));
  s.adaptation.before(frame, s.scene);
  s.follow_palette();
  s.blobs = s.segmenter->blobs(frame);
  s.adaptation.watch(frame, s.scene);
  if (s.follow_palette()) s.blobs = s.segmenter->blobs(frame);

  s.segmenter->sample(frame, FloorOutline::step_for(frame.size), s.grid);
  s.outline.trace(s.grid, frame.size, s.camera.view, s.floor, s.line);

  const auto label_at = [&](int x, int y) { return s.segmenter->label_at(frame, x, y); };
  const Surroundings around{s.camera.view, s.outline, s.camera.hidden, s.floor,
                            s.line,        s.wall,    label_at};
  const std::span<const Run> runs = s.segmenter->runs();
  std::span<const Candidate> candidates = s.finder.find(s.blobs, runs, around);
  std::span<const RobotSighting> robots;
  if (s.robots) {
    robots = s.robots->finder.find(frame, *s.palette, s.blobs, runs, around);
    candidates = s.robots->without_tags(candidates);
  }
  if (s.options.stills) s.tracker.reset();
  if (s.options.stills && s.robots) s.robots->tracker.reset();
  if (s.options.stills && s.ranging) s.ranging->reset();
  s.tracker.update(candidates, time, s.scene.objects);
  if (s.robots) s.robots->tracker.update(robots, time, s.scene.objects);

  s.scene.floor_outline.reserve(2 * static_cast<std::size_t>(s.grid.height()));
  s.scene.floor_outline.assign(s.outline.corners().begin(), s.outline.corners().end());
  if (s.ranging) s.ranging->complete(frame, around, motion, s.scene);
  if (s.keeper) s.keeper->watch(frame, s.outline, *s.palette, s.scene);
  s.adaptation.after(frame, s.grid, s.scene);
  return &s.scene;
}

void Vision::place(const Pose& pose) {
  if (state_->ranging) state_->ranging->place(pose);
}

Profile Vision::profile() const {
  Profile adapted = state_->profile;
  state_->adaptation.store(adapted);
  return adapted;
}

bool Vision::roll_back() { return state_->adaptation.roll_back(); }

bool Vision::roll_back_camera() {
  std::optional<CameraSetup> calibrated =
      state_->keeper ? state_->keeper->roll_back() : std::nullopt;
  if (calibrated) state_->use(*calibrated);
  return calibrated.has_value();
}

LabelImage Vision::labels(const ImageView& frame) {
  State& s = *state_;
  LabelImage by_color;
  s.segmenter->sample(frame, 1, by_color);
  const RgbImage image = to_rgb(frame);
  std::optional<RidgeTest> ridges;
  const LearnedColor* const floor = s.palette->find(s.floor);
  const LearnedColor* const line = s.palette->find(s.line);
  if (floor != nullptr && line != nullptr && line != floor) {
    ridges = RidgeTest::for_frame(floor->typical, line->typical, image, by_color, s.floor);
  }

  LabelImage labels(frame.size);
  for (int y = 0; y < labels.height(); ++y) {
    for (int x = 0; x < labels.width(); ++x) {
      if (by_color(x, y) == s.wall) labels(x, y) = s.wall;
    }
    const auto [begin, end] = s.outline.row_span(y, s.outline.tolerance() / 2);
    for (int x = begin; x < end; ++x) {
      const Label label = by_color(x, y);
      const bool faint_line = ridges && (label == s.floor || label == kUnknown) &&
                              s.camera.hidden(x, y) == 0 &&
                              ridges->contrast(image, by_color, s.floor, x, y) > 0;
      labels(x, y) = faint_line ? s.line : label;
    }
  }
  std::vector<bool> on_field(s.blobs.size());
  for (int blob = 0; blob < std::ssize(s.blobs); ++blob) {
    on_field[blob] = s.finder.on_field(blob, s.outline);
  }
  for (const Run& run : s.segmenter->runs()) {
    const Label label = on_field[run.blob] ? s.blobs[run.blob].label : kUnknown;
    std::fill(labels.row(run.y) + run.begin, labels.row(run.y) + run.end, label);
  }
  if (s.ranging) s.ranging->keep_to_field(by_color, labels);
  return labels;
}

}  // namespace ocellus
