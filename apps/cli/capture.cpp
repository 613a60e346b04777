#include <chrono>
#include <fstream>
#include <iostream>
#include <memory>
#include <thread>

#include "command.hpp"
#include "console.hpp"
#include "ocellus/formats/camera_scripts.hpp"
#include "ocellus/formats/capture_reader.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/picture.hpp"
#include "ocellus/io/serial_port.hpp"

namespace ocellus::cli {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr Names<ColorFormat, 2> kBoardNames{
    {{"openmv", ColorFormat::kOpenMv}, {"maix", ColorFormat::kMaix}}};

struct CaptureArguments {
  ColorFormat board = ColorFormat::kOpenMv;
  bool to_drive = false;
  std::string device;
  std::string output;
  int frames = 20;
  double timeout = 15;
};

Result<> write_script(const CaptureArguments& arguments) {
  // A Maix camera's USB cable is a network, with no serial port.
  const bool to_drive = arguments.to_drive || arguments.board == ColorFormat::kMaix;
  const std::string script = capture_script(arguments.board, to_drive);
  const std::string& path = arguments.output;
  if (auto writable = check_writable(path); !writable) return writable;
  if (const std::string old = read_head(path, script.size() + 1).value_or("");
      !old.empty() && old != script) {
    return fail("would_overwrite",
                "{} exists, and is left alone. Remove it, or choose another name", path);
  }
  return write_file(path, script, Durability::kSynced).and_then([&] {
    return print(
        fmt::format("Saved {}. Choose the size and flips at its top, and run it on the "
                    "camera.\n",
                    path));
  });
}

/// Numbers frames on from those that are in a folder, which must have the same settings.
class Album {
 public:
  explicit Album(fs::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] Result<> add(const CapturedFrame& frame) {
    if (auto ready = make_folder(folder_); !ready) return ready;
    const fs::path settings = folder_ / "sensor.json";
    std::error_code ignored;
    if (fs::is_empty(folder_, ignored)) {
      if (auto written = write_file(settings, frame.sensor_json); !written) return written;
    } else if (read_head(settings, frame.sensor_json.size() + 1).value_or("") !=
               frame.sensor_json) {
      return fail("other_settings",
                  "what is in {} was not taken with the camera's present settings, which it "
                  "chooses anew at each start. Give these frames a folder of their own",
                  folder_.string());
    }
    while (exists(path(), ignored)) ++number_;
    return encode_png(frame.image).and_then([&](const std::string& png) {
      return write_file(path(), png);
    });
  }

 private:
  [[nodiscard]] fs::path path() const { return folder_ / fmt::format("frame_{:04}.png", number_); }

  fs::path folder_;
  int number_ = 0;
};

/// The camera's USB port, or a file or a pipe with what it printed.
class Printout {
 public:
  explicit Printout(const std::string& path) : path_(path) {
    std::error_code ignored;
    if (path == "-") return;
    if (fs::is_regular_file(path, ignored) || fs::is_fifo(path, ignored)) {
      file_.emplace(path, std::ios::binary);
    } else {
      // USB ignores the rate, but the firmware takes higher ones as a call from its IDE.
      port_.emplace(path, 115200);
    }
  }

  /// What has come, which may be no bytes, or nothing at the end.
  [[nodiscard]] Result<std::optional<std::string>> read() {
    if (!port_) {
      std::string line(room_.size(), 0);
      std::istream& file = file_ ? *file_ : std::cin;
      if (file_ && !file_->is_open()) return fail("cannot_read", "cannot read {}", path_);
      if (file.peek() == EOF) return std::nullopt;
      file.getline(line.data(), std::ssize(line));
      line.resize(file.gcount());
      file.clear();
      return line + '\n';
    }
    return port_->receive(room_, 0).map([](std::span<const std::uint8_t> bytes) {
      if (bytes.empty()) std::this_thread::sleep_for(2ms);
      return std::optional(std::string(bytes.begin(), bytes.end()));
    });
  }

 private:
  std::string path_;
  std::optional<std::ifstream> file_;
  std::optional<SerialPort> port_;
  std::array<std::uint8_t, 4096> room_{};
};

/// Counts in `saved`, so that they are known after a problem too.
Result<> receive_frames(const CaptureArguments& arguments, int& saved) {
  Printout printout(arguments.device);
  CaptureReader reader;
  Album album(arguments.output);
  Progress progress("Receiving", arguments.frames);
  const std::chrono::duration<double> timeout(arguments.timeout);
  auto latest = std::chrono::steady_clock::now();
  bool has_ended = false;
  while (saved < arguments.frames && std::chrono::steady_clock::now() - latest < timeout) {
    const auto bytes = printout.read();
    if (!bytes) return fail(bytes.error());
    if (has_ended = !*bytes; has_ended) break;
    for (const Result<CapturedFrame>& frame : reader.feed(**bytes)) {
      if (!frame) tell("note", frame.error().message + ", and is left out");
      if (!frame || saved == arguments.frames) continue;
      if (auto added = album.add(*frame); !added) return added;
      ++saved;
      progress.advance();
      latest = std::chrono::steady_clock::now();
    }
  }
  if (saved == arguments.frames || (has_ended && saved > 0)) return {};
  const std::string& remark = reader.last_remark();
  return fail("no_frames",
              "no {}frame came from {}. Close the camera's IDE, and have 'ocellus capture script' "
              "running as its main.py{}",
              saved > 0 ? "further " : "", arguments.device,
              remark.empty() ? "" : ". It last said: " + remark);
}

Result<> receive(const CaptureArguments& arguments) {
  int saved = 0;
  Result<> received = receive_frames(arguments, saved);
  if (saved == 0) return received;
  Result<> printed = print(
      fmt::format("Saved {} and sensor.json in {}.\n", counted(saved, "frame"), arguments.output));
  return received ? printed : received;
}

}  // namespace

Command add_capture(CLI::App& app) {
  const auto arguments = std::make_shared<CaptureArguments>();
  CLI::App* command =
      app.add_subcommand("capture", "Take frames from an OpenMV or Maix camera, with its settings");
  command->require_subcommand(1);
  command->footer(
      "Example:\n  ocellus capture script openmv -o capture.py\n"
      "  ocellus capture receive /dev/ttyACM0 -o frames/");

  CLI::App* script = command->add_subcommand("script", "Write the script that the camera runs");
  add_choice(*script, "CAMERA", kBoardNames, arguments->board, "Which kind");
  script->get_option("CAMERA")->required();
  script->add_option("-o,--output", arguments->output, "The file to write")
      ->required()
      ->type_name("FILE");
  script->add_flag("--drive", arguments->to_drive,
                   "Save the frames on the camera instead of sending them, as maix always does");

  CLI::App* taking = command->add_subcommand("receive", "Save the frames that the script sends");
  taking->add_option("DEVICE", arguments->device, "Its USB port, a log of that, or - for a pipe")
      ->required();
  taking->add_option("-o,--output", arguments->output, "The folder for frames and sensor.json")
      ->required()
      ->type_name("DIR");
  taking->add_option("--frames", arguments->frames, "How many (default: 20)")
      ->type_name("N")
      ->check(between(1, 10'000));
  taking->add_option("--timeout", arguments->timeout, "Seconds to wait for each (default: 15)")
      ->type_name("S")
      ->check(between(0.1, 3600));
  return {command,
          [=] { return script->parsed() ? write_script(*arguments) : receive(*arguments); }};
}

}  // namespace ocellus::cli
