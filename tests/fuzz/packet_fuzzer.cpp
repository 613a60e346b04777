#include "../serial/terminal.hpp"
#include "fuzzer.hpp"
#include "ocellus/embedded/link.hpp"

void ocellus::fuzz(std::string_view input) {
  Wire wire;
  wire.bytes.assign(input.begin(), input.end());
  // Chance makes no checksum, so the input also goes in as a sound packet's content.
  embedded::Packet<embedded::kMaxContent> packet;
  for (const char byte : input.substr(0, embedded::kMaxContent)) packet.u8(byte);
  packet.seal();
  wire.send(packet);
  embedded::Link link;
  link.poll(wire, 0);
  const embedded::Sighting ball = link.find("ball");
  require(!ball.has_position || (ball.seen && link.has_scene() && std::abs(ball.x) < 33));

  // Whatever came before, the next whole packet is read.
  wire.bytes.assign(input.begin(), input.end());
  wire.send(embedded::command_packet({1, 2, 3}));
  link.poll(wire, 1);
  require(link.command().spin == 3);
}
