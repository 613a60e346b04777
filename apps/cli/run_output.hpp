#pragma once

#include <memory>
#include <span>
#include <vector>

#include "command.hpp"
#include "ocellus/formats/recorded.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/robot/profile.hpp"
#include "ocellus/vision/scene.hpp"

namespace ocellus::cli {

/// What one camera has just seen.
struct CameraSight {
  int camera = 0;                ///< As `Profile::camera_at` counts.
  const Frame* frame = nullptr;  ///< Null while the camera is lost.
  const Scene* scene = nullptr;
};

/// One turn of `run`'s loop.
struct Sight {
  const Scene& scene;                    ///< Of all the cameras together.
  std::span<const CameraSight> cameras;  ///< Those with news.
  double age = 0;  ///< Seconds since the frame was captured. From a file, since it was read.
  FunctionRef<std::string()> json;  ///< Its line, without what only live cameras have.
  std::optional<WorkNews> work;     ///< In a live run, and in the replay of one.
};

struct RunContext {
  const Profile& profile;  ///< It outlives the output.
  const InputGuard& inputs;
  bool stills = false;
  bool live = false;  ///< The frames will not wait, so `send` must not either.
};

/// Somewhere that `run` sends its results, if the command line asks for it.
class RunOutput {
 public:
  virtual ~RunOutput() = default;

  virtual void add_options(CLI::App& command) = 0;
  /// The rest is called only if this is so.
  [[nodiscard]] virtual bool wanted() const = 0;

  [[nodiscard]] virtual Result<> open(const RunContext& context) = 0;
  /// A problem ends the run. Trouble that a robot should play on through is told as a note.
  [[nodiscard]] virtual Result<> send(const Sight& sight) = 0;
  [[nodiscard]] virtual Result<> close() { return {}; }
};

[[nodiscard]] std::unique_ptr<RunOutput> serial_output();
[[nodiscard]] std::unique_ptr<RunOutput> ssl_output();
[[nodiscard]] std::unique_ptr<RunOutput> record_output();

/// One of each kind, in the order in which they are served: the most urgent first.
[[nodiscard]] inline std::vector<std::unique_ptr<RunOutput>> all_run_outputs() {
  std::vector<std::unique_ptr<RunOutput>> outputs;
  outputs.push_back(serial_output());
  outputs.push_back(ssl_output());
  outputs.push_back(record_output());
  return outputs;
}

}  // namespace ocellus::cli
