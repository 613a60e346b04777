#include "calibrate_sensor.hpp"

#include <algorithm>
#include <set>

#include "console.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/profile_file.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;

/// A new calibration keeps to the earlier mode, for which the optics and the mask hold.
CameraOptions options_for(const FootageRequest& request) {
  CameraOptions options;
  if (!request.previous) return options;
  const CameraSetup& before = request.previous->camera;
  options.settings = before.sensor;
  options.mode.size = before.size;
  return options;
}

Result<std::vector<Problem>> set_exposure(LiveCamera& camera, const FootageRequest& request) {
  tell("note", "choosing the exposure; keep the camera still, with lines and the ball in view");
  return choose_exposure(camera, request.field, request.options).map([](ExposureChoice choice) {
    if (choice.half_cycle) {
      tell("note", fmt::format("the lamps flicker, so the exposure is a multiple of {:.2f} ms",
                               1000 * *choice.half_cycle));
    }
    return std::move(choice.problems);
  });
}

Result<> prepare(const fs::path& folder) {
  if (std::error_code ignored; fs::exists(folder, ignored) && !fs::is_empty(folder, ignored)) {
    return fail(
        "would_overwrite",
        "{} is not empty, and frames of other settings must not be mixed with these; name a "
        "new folder",
        folder.string());
  }
  return make_folder(folder);
}

Result<> save_frames(const SourceArguments& source, const SensorSettings& sensor,
                     const fs::path& folder) {
  int index = 0;
  const auto save = [&](const Frame& frame) {
    return encode_png(to_rgb(frame.image.view())).and_then([&](const std::string& png) {
      return write_file(folder / fmt::format("frame_{:04}.png", index++), png);
    });
  };
  return write_file(folder / "sensor.json", to_json(sensor))
      .and_then([&] { return source.reopen(); })
      .and_then([&](FrameSource frames) { return frames.for_each(save); });
}

}  // namespace

Result<Footage> film(SourceArguments& source, const FootageRequest& request) {
  if (const Result<> ready = request.folder ? prepare(*request.folder) : Result<>{}; !ready) {
    return fail(ready.error());
  }
  Result<LiveCamera> camera = source.open_camera(options_for(request), request.keep_settings);
  if (!camera) return fail(camera.error());
  auto problems = request.keep_settings ? std::vector<Problem>{} : set_exposure(*camera, request);
  if (!problems) return fail(problems.error());
  if (const Result<> locked = camera->lock(); !locked) problems->push_back(locked.error());
  Result<FrameSource> frames = source.gather(*camera);
  if (!frames) return fail(frames.error());

  // They are read back last, from a camera that has had time to round or undo them.
  SensorSettings sensor = camera->settings();
  tell("note", fmt::format("the camera's settings are {}", settings_text(sensor)));
  if (request.folder) {
    const Result<> saved = save_frames(source, sensor, *request.folder);
    if (!saved) return fail(saved.error());
  }
  return Footage{std::move(*frames), std::move(sensor), *std::move(problems)};
}

Result<Footage> with_saved_sensor(const SourceArguments& source, FrameSource frames) {
  std::set<fs::path> folders;
  for (const fs::path& file : frames.files()) {
    if (!source.has_pipe()) folders.insert(file.parent_path());
  }
  Footage footage{std::move(frames)};
  fs::path first;
  for (const fs::path& folder : folders) {
    const auto sensor = load_sensor(folder);
    if (!sensor) return fail(sensor.error());
    if (!*sensor || *sensor == footage.sensor) continue;
    if (footage.sensor) {
      return fail("mixed_settings",
                  "{} and {} differ, and a profile's colours hold under one set of settings. "
                  "Calibrate on one of the folders, or delete the file that should not count",
                  (first / "sensor.json").string(), (folder / "sensor.json").string());
    }
    footage.sensor = *sensor;
    first = folder;
  }
  return footage;
}

void keep_sensor(const Footage& footage, Calibration& calibration) {
  std::ranges::copy(footage.problems, std::back_inserter(calibration.problems));
  std::optional<SensorSettings>& sensor = calibration.profile.camera.sensor;
  if (footage.sensor) {
    sensor = footage.sensor;
  } else if (sensor) {
    calibration.problems.push_back(
        {"settings_kept",
         "These frames came with no sensor.json, so the profile keeps the camera's earlier "
         "settings. The colours hold only if the frames were taken under those."});
  }
}

}  // namespace ocellus::cli
