#include <memory>

#include "angle_text.hpp"
#include "camera_option.hpp"
#include "command.hpp"
#include "console.hpp"
#include "ocellus/core/numbers.hpp"
#include "ocellus/dewarp/views.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/thread_pool.hpp"
#include "source_arguments.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kJpegQuality = 92;
constexpr int kMaxPicturesInHand = 4;

struct DewarpArguments {
  SourceArguments source;
  std::string profile;
  std::string camera;
  std::string output;
  ViewOptions view;
  bool jpeg = false;
  bool json = false;
};

/// What the pictures show: for people, and as the keys of a JSON object.
struct Description {
  std::string words;
  std::string json;
};

Description describe(const Panorama& view) {
  return {fmt::format("{:.0f}° across with heading {:.0f}° in the middle and left on the left, "
                      "from {:.0f}° up to {:.0f}°",
                      view.fov / kDegree, view.heading / kDegree, view.bottom / kDegree,
                      view.top / kDegree),
          fmt::format(R"("heading":{},"fov":{},"top":{},"bottom":{})", view.heading, view.fov,
                      view.top, view.bottom)};
}

Description describe(const Birdseye& view) {
  const Vec2 origin = view.pixel({});
  return {fmt::format("{:.3g} mm a pixel, with forward at the top, left on the left, and the "
                      "origin at ({:.1f}, {:.1f})",
                      1000 * view.metres_per_pixel, origin.x, origin.y),
          fmt::format(R"("metres_per_pixel":{},"origin":[{},{}])", view.metres_per_pixel, origin.x,
                      origin.y)};
}

Description describe(const Perspective& view) {
  return {fmt::format("{:.0f}° across, towards heading {:.0f}° and elevation {:.0f}°",
                      view.fov / kDegree, view.heading / kDegree, view.elevation / kDegree),
          fmt::format(R"("heading":{},"elevation":{},"fov":{})", view.heading, view.elevation,
                      view.fov)};
}

/// Encoding takes far longer than dewarping, so it gathers a picture for each thread.
class PictureSaver {
 public:
  PictureSaver(const DewarpArguments& arguments, const FrameSource& source, Executor& executor)
      : folder_(arguments.output),
        jpeg_(arguments.jpeg),
        executor_(executor),
        guard_(arguments.source.guard_for(source)) {
    guard_.protect(arguments.profile);
  }

  [[nodiscard]] Result<> prepare() const {
    return guard_.check(folder_).and_then([&] { return make_folder(folder_); });
  }

  [[nodiscard]] Result<> add(const Frame& frame, RgbImage picture) {
    const fs::path path = folder_ / (names_.stem_for(frame) + (jpeg_ ? ".jpg" : ".png"));
    if (auto free = guard_.check(path); !free) return free;
    waiting_.push_back({path, std::move(picture)});
    return std::ssize(waiting_) < std::min(executor_.threads(), kMaxPicturesInHand) ? Result<>()
                                                                                    : flush();
  }

  [[nodiscard]] Result<> flush() {
    const std::vector<Waiting> batch = std::exchange(waiting_, {});
    std::vector<Result<std::string>> files(batch.size());
    executor_.for_each(static_cast<int>(batch.size()), [&](int i) {
      files[i] = jpeg_ ? encode_jpeg(batch[i].picture, kJpegQuality) : encode_png(batch[i].picture);
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      auto saved = files[i].and_then(
          [&](const std::string& bytes) { return write_file(batch[i].path, bytes); });
      if (!saved) return saved;
      ++count_;
    }
    return {};
  }

  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  struct Waiting {
    fs::path path;
    RgbImage picture;
  };

  fs::path folder_;
  bool jpeg_;
  Executor& executor_;
  InputGuard guard_;
  OutputNames names_;
  std::vector<Waiting> waiting_;
  std::size_t count_ = 0;
};

/// Returns how many pictures it saved.
Result<std::size_t> dewarp_frames(const DewarpArguments& arguments, FrameSource& source,
                                  Dewarper& dewarper, Executor& executor) {
  PictureSaver saver(arguments, source, executor);
  if (const auto ready = saver.prepare(); !ready) return fail(ready.error());
  Progress progress("Dewarping", source.count());
  const Result<> read = source.for_each([&](const Frame& frame) -> Result<> {
    auto picture = dewarper.rgb(frame.image.view());
    if (!picture) return fail(about(frame.name(), picture.error()));
    progress.advance();
    return saver.add(frame, *std::move(picture));
  });
  // The frames before a bad one are still saved.
  const Result<> flushed = saver.flush();
  return (read ? flushed : read).map([&] { return saver.count(); });
}

void note_assumed_mounting(const CameraSetup& camera) {
  if (camera.placement) return;
  tell("note", fmt::format("the camera's place is not measured, so it is taken as a{} {} camera "
                           "with no tilt, {:g} m "
                           "up; 'ocellus calibrate' measures it from the field's lines",
                           camera.view == View::kOverhead ? "n" : "", name_of(camera.view),
                           assumed_mounting(camera).position.z));
}

template <class Picture>
using Chooser = Result<Picture> (*)(const CameraSetup&, const ViewOptions&);

template <class Picture>
Result<> dewarp(DewarpArguments& arguments, Chooser<Picture> choose) {
  const auto profile = load_camera(arguments.profile, arguments.camera);
  if (!profile) return fail(profile.error());
  const Result<Picture> view = choose(profile->camera, arguments.view);
  if (!view && view.error().code == "bad_option") return fail("usage", "{}", view.error().message);

  ThreadPool pool(arguments.source.threads);
  auto dewarper = dewarper_for(profile->camera, view, {.executor = &pool});
  if (!dewarper) return fail(about(arguments.profile, dewarper.error()));
  auto source = arguments.source.open(as_calibrated(profile->camera));
  if (!source) return fail(source.error());
  note_assumed_mounting(profile->camera);
  const auto count = dewarp_frames(arguments, *source, *dewarper, pool);
  if (!count) return fail(count.error());

  const auto [width, height] = view->size;
  const auto [words, json] = describe(*view);
  if (arguments.json) {
    return print(
        fmt::format(R"({{"pictures":{},"size":[{},{}],{}}})", *count, width, height, json) + '\n');
  }
  return print(fmt::format("Saved {} of {}x{} in {}:\n{}.\n", counted(*count, "picture"), width,
                           height, arguments.output, words));
}

void add_angle(CLI::App& command, const std::string& option, std::optional<double>& angle,
               const std::string& description) {
  const auto take = [option, &angle](const std::string& text) {
    angle = parse_angle(option, text);
  };
  command.add_option_function<std::string>(option, take, description)->type_name("ANGLE");
}

CLI::App* add_view(CLI::App& parent, DewarpArguments& arguments, const std::string& name,
                   const std::string& description) {
  CLI::App* command = parent.add_subcommand(name, description);
  command->footer(
      fmt::format("Example:\n  ocellus dewarp {} frames/ --profile robot.json -o flat/", name));
  command->add_option("--profile", arguments.profile, "One that knows the camera's optics")
      ->required()
      ->type_name("FILE");
  command->add_option("-o,--output", arguments.output, "The folder for the pictures")
      ->required()
      ->type_name("DIR");
  add_camera_name(*command, arguments.camera);
  command->add_flag("--jpeg", arguments.jpeg, "Save JPEG, which is quicker than PNG");
  command->add_flag("--json", arguments.json, "Print what the pictures show as JSON");
  ViewOptions& view = arguments.view;
  CLI::Option* size = add_sides(
      *command,
      [&view](Size sides) {
        view.width = sides.width;
        view.height = sides.height;
      },
      "The pictures' size (default: as sharp as the frames)");
  command->add_option("--width", view.width, "The width alone, keeping the shape")
      ->type_name("PIXELS")
      ->excludes(size);
  return command;
}

}  // namespace

Command add_dewarp(CLI::App& app) {
  const auto arguments = std::make_shared<DewarpArguments>();
  ViewOptions& view = arguments->view;
  CLI::App* command = app.add_subcommand(
      "dewarp", "Turn frames into panoramas, bird's-eye views or plain pictures");
  command->footer("Example:\n  ocellus dewarp panorama frames/ --profile robot.json -o flat/");
  command->require_subcommand(1);

  CLI::App* panorama =
      add_view(*command, *arguments, "panorama", "All round, with forward in the middle");
  CLI::App* birdseye =
      add_view(*command, *arguments, "birdseye", "The floor from above, with forward at the top");
  CLI::App* perspective =
      add_view(*command, *arguments, "perspective", "As a perfect pinhole would see it");
  for (CLI::App* each : {panorama, perspective}) {
    add_angle(*each, "--heading", view.heading,
              "Of the middle, left of forward: in radians, or as 90deg");
    add_angle(*each, "--fov", view.fov, "From the left edge to the right");
  }
  add_angle(*panorama, "--top", view.top, "The top edge's elevation above level");
  add_angle(*panorama, "--bottom", view.bottom, "The bottom edge's");
  add_angle(*perspective, "--elevation", view.elevation, "Of the middle, above level");
  birdseye->add_option("--reach", view.reach, "How far from the robot to show")
      ->type_name("METRES")
      ->check(between(0.001, 1000));
  for (CLI::App* each : {panorama, birdseye, perspective}) arguments->source.add_to(*each);

  return {command, [=] {
            if (panorama->parsed()) return dewarp(*arguments, panorama_for);
            return birdseye->parsed() ? dewarp(*arguments, birdseye_for)
                                      : dewarp(*arguments, perspective_for);
          }};
}

}  // namespace ocellus::cli
