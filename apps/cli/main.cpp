#include <csignal>
#include <new>

#include "command.hpp"
#include "console.hpp"

namespace ocellus::cli {
namespace {

constexpr const char* kExample = R"(Example:
  ocellus calibrate frames/ --field rcj-2026 -o robot.json
  ocellus run match.mp4 --profile robot.json)";

/// The command as far as it was understood, such as `ocellus field show`.
std::string chosen_words(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return chosen.empty() ? app.get_name() : app.get_name() + ' ' + chosen_words(*chosen.front());
}

Result<> run_command_line(int argc, char** argv) {
  CLI::App app("Learns a robot's colours from a few frames, then finds the ball and the goals.",
               "ocellus");
  app.set_version_flag("--version", "ocellus " OCELLUS_VERSION);
  app.require_subcommand(0, 1);
  const std::vector<Command> commands{
      add_calibrate(app), add_run(app),     add_camera(app), add_export(app),
      add_import(app),    add_capture(app), add_serial(app), add_recording(app),
      add_dewarp(app),    add_field(app),   add_mirror(app), add_sim(app),
      add_ssl(app),       add_drive(app),   add_plan(app),   add_pilot(app),
  };
  app.footer(kExample);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    return print(fmt::format("{}\n", version.what()));
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::ParseError& error) {
    return fail("usage", "{}\nSee '{} --help'.", error.what(), chosen_words(app));
  }
  for (const Command& command : commands) {
    if (command.parser->parsed()) return command.run();
  }
  return fail("usage", "a command is needed\n\n{}", app.help());
}

}  // namespace
}  // namespace ocellus::cli

int main(int argc, char** argv) {
  using ocellus::cli::tell;
  // A closed pipe or a full quota then fails a write, which is reported, instead of killing.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const ocellus::Result<> done = ocellus::cli::run_command_line(argc, argv);
    if (done) return 0;
    tell("error", done.error().message);
    return done.error().code == "usage" ? 2 : 1;
  } catch (const std::bad_alloc&) {
    tell("error", "out of memory; try smaller frames");
  } catch (const std::exception& error) {
    tell("error", error.what());
  }
  return 1;
}
