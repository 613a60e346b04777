// `ocellus ssl`, and the `--ssl` of `ocellus run`.

#include <fmt/format.h>

#include <chrono>
#include <map>
#include <memory>
#include <set>

#include "console.hpp"
#include "ocellus/field/teams.hpp"
#include "ocellus/io/ssl_log_file.hpp"
#include "ocellus/io/udp.hpp"
#include "run_output.hpp"

namespace ocellus::cli {
namespace {

constexpr const char* kInterfaceHelp = "The network interface, by name or address";

double unix_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

Result<UdpAddress> address_of(const std::string& text, const std::string& interface) {
  return parse_udp_address(text).map([&](UdpAddress address) {
    address.interface = interface;
    return address;
  });
}

class SslOutput : public RunOutput {
 public:
  void add_options(CLI::App& command) override {
    CLI::Option* const ssl =
        command.add_option("--ssl", target_, "Send SSL vision packets, as to 224.5.23.2:10006")
            ->type_name("HOST:PORT");
    command.add_option("--ssl-interface", interface_, kInterfaceHelp)
        ->type_name("NAME")
        ->needs(ssl);
  }

  [[nodiscard]] bool wanted() const override { return target_.has_value(); }

  Result<> open(const RunContext& context) override {
    const Result<UdpAddress> address = address_of(target_.value_or(""), interface_);
    if (!address) return fail(address.error());
    const Result<SslGeometry> geometry = ssl_geometry_of(context.profile);
    if (!geometry) return fail(geometry.error());
    Result<UdpSocket> socket = UdpSocket::sending_to(*address);
    if (!socket) return fail(socket.error());
    socket_ = std::make_unique<UdpSocket>(*std::move(socket));
    geometry_ = ssl_geometry_packet(*geometry);
    live_ = context.live;
    for (int i = 0; i < context.profile.camera_count(); ++i) {
      const Profile& profile = context.profile.camera_at(i);
      cameras_.push_back({SslDetectionWriter(profile.field),
                          {static_cast<std::uint32_t>(profile.camera.overhead.id)}});
    }
    return {};
  }

  Result<> send(const Sight& sight) override {
    constexpr double kGeometryInterval = 1;
    // A file is read faster than it was filmed, and receivers take speeds from these times.
    if (live_ || !epoch_) epoch_ = unix_seconds() - sight.age - sight.scene.time;
    const double now = *epoch_ + sight.scene.time + sight.age;
    for (const CameraSight& seen : sight.cameras) {
      if (seen.frame == nullptr) continue;
      auto& [writer, stamp] = cameras_[seen.camera];
      stamp.captured = *epoch_ + seen.scene->time;
      stamp.sent = now;
      post(writer.write(*seen.scene, stamp));
      ++stamp.frame;
    }
    if (std::abs(now - geometry_at_) >= kGeometryInterval) {
      post(geometry_);
      geometry_at_ = now;
    }
    return {};
  }

  Result<> close() override {
    if (lost_ == 0) return {};
    if (sent_ == 0)
      return fail("network", "no SSL packet could be sent to {}", target_.value_or(""));
    tell("note", fmt::format("{} of {} SSL packets could not be sent", lost_, lost_ + sent_));
    return {};
  }

 private:
  struct Sender {
    SslDetectionWriter writer;
    SslStamp stamp;
  };

  // A cable that is out for a moment must not end a match.
  void post(std::string_view packet) {
    const Result<> sent = socket_->send(packet);
    if (!sent && lost_ == 0) {
      tell("note", sent.error().message + "; check the network, or give --ssl-interface");
    }
    ++(sent ? sent_ : lost_);
  }

  std::optional<std::string> target_;
  std::string interface_;
  std::unique_ptr<UdpSocket> socket_;
  std::vector<Sender> cameras_;
  std::string geometry_;
  bool live_ = false;
  std::optional<double> epoch_;  // The Unix time of the scenes' time 0.
  double geometry_at_ = 0;
  std::int64_t sent_ = 0;
  std::int64_t lost_ = 0;
};

/// Counts what packets hold, for people.
class Census {
 public:
  void add(const SslPacket& packet, double received) {
    if (packets_++ == 0) first_ = received;
    last_ = received;
    if (packet.geometry) {
      ++geometries_;
      geometry_ = *packet.geometry;
    }
    if (!packet.detection) return;
    ++frames_[packet.detection->stamp.camera];
    for (const SeenObject& object : packet.detection->objects) {
      ++kinds_[object.kind].count;
      if (object.id) kinds_[object.kind].ids.insert(*object.id);
    }
  }

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format("{} over {:.2f} s, {} with geometry.\n",
                                   counted(packets_, "vision packet"), last_ - first_, geometries_);
    if (geometries_ > 0) {
      text += fmt::format("The field is {:.3f} x {:.3f} m, with {}, {} and {}.\n", geometry_.size.x,
                          geometry_.size.y, counted(geometry_.segments.size(), "line"),
                          counted(geometry_.arcs.size(), "arc"),
                          counted(geometry_.cameras.size(), "camera calibration"));
    }
    for (const auto& [camera, count] : frames_) {
      text += fmt::format("  camera {:<6} {:>8} frames\n", camera, count);
    }
    for (const auto& [kind, seen] : kinds_) {
      text += fmt::format("  {:<13} {:>8} detections{}{}\n", kind, seen.count,
                          seen.ids.empty() ? "" : ", of ids ", fmt::join(seen.ids, " "));
    }
    return text;
  }

 private:
  struct Seen {
    std::int64_t count = 0;
    std::set<int> ids;
  };

  std::size_t packets_ = 0;
  std::int64_t geometries_ = 0;
  double first_ = 0;
  double last_ = 0;
  SslGeometry geometry_;
  std::map<std::uint32_t, std::int64_t> frames_;
  std::map<std::string_view, Seen> kinds_;
};

struct SslArguments {
  std::string source;
  std::string interface;
  double seconds = 3;
  bool json = false;
};

/// Prints each packet as JSON, or all of them as a census at the end.
class Printer {
 public:
  explicit Printer(const SslArguments& arguments) : arguments_(arguments) {}

  Result<> operator()(const SslPacket& packet, double received) {
    if (arguments_.json) return print(ssl_packet_json(packet, received) + '\n');
    census_.add(packet, received);
    return {};
  }

  [[nodiscard]] Result<> finish(const SslLogTally& tally) const {
    const auto note = [&](std::string_view what) {
      tell("note", fmt::format("{}: {}", arguments_.source, what));
    };
    if (tally.damaged > 0) note("passed over " + counted(tally.damaged, "damaged packet"));
    if (tally.cut_short) note("the log is cut short, and was read up to there");
    if (arguments_.json) return {};
    if (tally.others == 0) return print(census_.text());
    return print(fmt::format("{}Passed over {}, such as the referee's.\n", census_.text(),
                             counted(tally.others, "other record")));
  }

 private:
  const SslArguments& arguments_;
  Census census_;
};

Result<> read_log(const SslArguments& arguments) {
  Printer printer(arguments);
  const auto visit = [&](const SslPacket& packet, double received) {
    return printer(packet, received);
  };
  return read_ssl_log_file(arguments.source, visit).and_then([&](const SslLogTally& tally) {
    return printer.finish(tally);
  });
}

Result<> listen_for_packets(const SslArguments& arguments) {
  Result<UdpSocket> socket =
      address_of(arguments.source, arguments.interface).and_then(UdpSocket::listening_at);
  if (!socket) return fail(socket.error());
  Printer printer(arguments);
  SslLogTally tally;
  for (const double end = unix_seconds() + arguments.seconds; unix_seconds() < end;) {
    const auto bytes = socket->receive(0.1);
    if (!bytes) return fail(bytes.error());
    if (!*bytes) continue;
    if (const Result<SslPacket> packet = parse_ssl_packet(bytes->value_or(""))) {
      if (Result<> printed = printer(*packet, unix_seconds()); !printed) return printed;
    } else {
      ++tally.damaged;
    }
  }
  return printer.finish(tally);
}

}  // namespace

std::unique_ptr<RunOutput> ssl_output() { return std::make_unique<SslOutput>(); }

Command add_ssl(CLI::App& app) {
  const auto arguments = std::make_shared<SslArguments>();
  CLI::App* ssl = app.add_subcommand("ssl", "Read the Small Size League's vision packets and logs");
  ssl->require_subcommand(1);

  CLI::App* read = ssl->add_subcommand("read", "Read a log, which may be gzipped");
  read->add_option("LOG", arguments->source, "An SSL_LOG_FILE")->required()->type_name("");
  for (CLI::App* command : {ssl, read})
    command->footer("Example:\n  ocellus ssl read match.log.gz");

  CLI::App* listen = ssl->add_subcommand("listen", "Read the packets that arrive at an address");
  listen->footer("Example:\n  ocellus ssl listen 224.5.23.2:10006 --interface eth0");
  listen->add_option("ADDRESS", arguments->source, "A multicast group, or this machine's address")
      ->required()
      ->type_name("HOST:PORT");
  listen->add_option("--interface", arguments->interface, kInterfaceHelp)->type_name("NAME");
  listen->add_option("--seconds", arguments->seconds, "How long to listen (default: 3)")
      ->check(between(0, 1e6));

  for (CLI::App* command : {read, listen}) {
    command->add_flag("--json", arguments->json, "Print a line of JSON for each packet");
  }
  return {ssl,
          [=] { return read->parsed() ? read_log(*arguments) : listen_for_packets(*arguments); }};
}

}  // namespace ocellus::cli
