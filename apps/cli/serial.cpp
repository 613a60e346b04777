// `run --serial`, and the command that keeps the line's settings in a profile.

#include <fmt/ranges.h>

#include <chrono>

#include "console.hpp"
#include "ocellus/formats/scene_packet.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/profile_file.hpp"
#include "ocellus/io/serial_port.hpp"
#include "run_output.hpp"

namespace ocellus::cli {
namespace {

class SerialOutput final : public RunOutput {
 public:
  void add_options(CLI::App& command) override {
    CLI::Option* serial =
        command
            .add_option("--serial", device_, "Send a packet for each frame to a microcontroller")
            ->type_name("DEVICE");
    command.add_option("--baud", baud_, "Its rate (default: the profile's, or 115200)")
        ->type_name("N")
        ->needs(serial);
  }

  [[nodiscard]] bool wanted() const override { return device_.has_value(); }

  Result<> open(const RunContext& context) override {
    if (const Result<> known = baud_ ? check_baud(*baud_) : Result<>{}; !known) {
      return fail("usage", "--baud: {}", known.error().message);
    }
    auto packer = ScenePacker::of(context.profile);
    if (!packer) return fail(packer.error());
    packer_ = std::move(*packer);
    baud_ = baud_.value_or(context.profile.serial.value_or(SerialSetup{}).baud);
    port_.emplace(*device_, *baud_);
    Result<> connected = port_->connect(now());
    // A robot's computer may well start before its microcontroller does.
    if (!connected && (!context.live || connected.error().code != "no_port")) return connected;
    tell_of(connected);
    return {};
  }

  Result<> send(const Sight& sight) override {
    const double time = now();
    const bool lost = std::ranges::count(sight.scene.events, "source_lost") > 0 ||
                      std::ranges::none_of(sight.cameras, &CameraSight::frame);
    // The age counts the time on the wire, which depends on the packet's length.
    const std::size_t length = packer_->pack(sight.scene, 0).size();
    const ScenePacket packet =
        packer_->pack(sight.scene, sight.age + port_->delay_of(length, time), lost);
    const bool had_dropped = port_->dropped() > 0;
    tell_of(port_->send({packet.data(), packet.size()}, time));
    // A sketch that prints over USB would hang if nobody read it.
    std::ignore = port_->receive(unread_, time);
    ++frames_;
    if (!is_connected_) ++missed_;
    if (!had_dropped && port_->dropped() > 0) {
      tell("note", fmt::format("{} does not keep up at {} baud, so some frames are not sent",
                               *device_, *baud_));
    }
    return {};
  }

  Result<> close() override {
    if (port_->dropped() + missed_ == 0) return {};
    tell("note", fmt::format("of {}, {} was too slow for {} and absent for {}",
                             counted(frames_, "frame"), *device_, port_->dropped(), missed_));
    return {};
  }

 private:
  [[nodiscard]] static double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  void tell_of(const Result<>& connected) {
    if (std::exchange(is_connected_, connected.has_value()) == connected.has_value()) return;
    tell("note", connected ? fmt::format("{} is back", *device_)
                           : connected.error().message + ". Going on, and trying it again");
  }

  std::optional<std::string> device_;
  std::optional<int> baud_;
  std::optional<ScenePacker> packer_;
  std::optional<SerialPort> port_;
  std::array<std::uint8_t, 4096> unread_{};
  bool is_connected_ = true;
  std::size_t frames_ = 0;
  std::int64_t missed_ = 0;
};

struct SerialArguments {
  std::string profile;
  std::optional<int> uart;
  std::optional<int> baud;
};

Result<> set_up_serial(const SerialArguments& arguments) {
  auto profile = load_profile(arguments.profile);
  if (!profile) return fail(profile.error());
  const auto names = packet_names(profile->field);
  if (!names) return fail(about(arguments.profile, names.error()));
  SerialSetup serial = profile->serial.value_or(SerialSetup{});
  if (arguments.uart) serial.uart = arguments.uart;
  if (arguments.baud) serial.baud = *arguments.baud;
  if ((arguments.uart || arguments.baud) && profile->serial != serial) {
    profile->serial = serial;
    if (auto saved = save_profile(*profile, arguments.profile); !saved) return saved;
    tell("note",
         fmt::format("saved {}; export it again for an OpenMV or Maix camera", arguments.profile));
  }
  return print(fmt::format("baud     {}\nuart     {}\nobjects  {}\n", serial.baud,
                           serial.uart ? std::to_string(*serial.uart) : "the board's usual one",
                           fmt::join(*names, ", ")));
}

}  // namespace

std::unique_ptr<RunOutput> serial_output() { return std::make_unique<SerialOutput>(); }

Command add_serial(CLI::App& app) {
  const auto arguments = std::make_shared<SerialArguments>();
  CLI::App* command =
      app.add_subcommand("serial", "Show or set a profile's line to the microcontroller");
  command->footer("Example:\n  ocellus serial --profile robot.json --uart 3 --baud 115200");
  command->add_option("--profile", arguments->profile, "From 'ocellus calibrate'")
      ->required()
      ->type_name("FILE");
  command->add_option("--uart", arguments->uart, "The port's number on an OpenMV or Maix camera")
      ->type_name("N")
      ->check(between(0, 99));
  command->add_option("--baud", arguments->baud, "The rate, for those and for 'run --serial'")
      ->type_name("N")
      ->check(between(300, 12'000'000));
  return {command, [=] { return set_up_serial(*arguments); }};
}

}  // namespace ocellus::cli
