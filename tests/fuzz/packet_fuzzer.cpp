#include "../serial/terminal.hpp"
#include "fuzzer.hpp"
#include "ocellus/formats/ssl_packets.hpp"
#include "ocellus/robot/split_training.hpp"

void ocellus::fuzz(std::string_view input) {
  Wire wire;
  wire.bytes.assign(input.begin(), input.end());
  // Chance makes no checksum, so the input also goes in as a sound packet's content.
  embedded::Packet<embedded::kMaxContent> packet;
  for (const char byte : input.substr(0, embedded::kMaxContent)) packet.u8(byte);
  packet.seal();
  wire.send(packet);
  embedded::Link link;
  embedded::Reckoner reckoner(embedded::Kinematics<float>::differential(0.2F), 0.001F);
  reckoner.update(0xFFFFFF00, {});
  link.poll(wire, 0, reckoner);
  require(!reckoner.update(10, {300, 500}) || std::abs(reckoner.pose().x) < 40);
  const embedded::Sighting ball = link.find("ball");
  require(!ball.has_position || (ball.seen && link.has_scene() && std::abs(ball.x) < 33));

  // Whatever came before, the next whole packet is read.
  wire.bytes.assign(input.begin(), input.end());
  wire.send(embedded::command_packet({1, 2, 3}));
  link.poll(wire, 1);
  require(link.command().spin == 3);

  // The computer's end, and a simulator's reply.
  SplitTrainer trainer(0.1);
  trainer.take(embedded::Kind::kEstimate,
               {reinterpret_cast<const std::uint8_t*>(input.data()), input.size()});
  const std::array<TimedPose, 2> poses{{{{}, 0}, {{}, 0.2}}};
  trainer.cycle(0.2, poses, [](std::span<const std::uint8_t> sent) { require(sent.back() == 0); });
  const Result<> reply = check_ssl_reply(input);
  require(reply || reply.error().message.find('\n') == std::string::npos);
}
