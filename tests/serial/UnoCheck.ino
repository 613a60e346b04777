// Reads and writes the packets of docs/serial.md, and adds up a turn of more than half a circle.

#include <Ocellus.h>
#include <avr/sleep.h>

using namespace ocellus::embedded;

struct Wire {
  const uint8_t* next;
  const uint8_t* end;
  int available() const { return end - next; }
  int read() { return *next++; }
};

const uint8_t kScene[] = {0x00, 0x04, 0x01, 0x53, 0x14, 0x01, 0x07, 0x03, 0x5b, 0x48, 0x03,
                          0xff, 0x0c, 0x02, 0x22, 0x07, 0x9a, 0x01, 0x88, 0xff, 0xb7, 0xb8,
                          0x03, 0x35, 0x05, 0x05, 0xfa, 0xc1, 0xc7, 0x94, 0x00};
const uint8_t kCommand[] = {0x00, 0x05, 0x01, 0x43, 0xf4, 0x01, 0x01, 0x07,
                            0x18, 0xfc, 0xc2, 0xe4, 0x18, 0x59, 0x00};

bool near(float a, float b) { return fabs(a - b) < 1e-4; }

bool reads_a_scene() {
  Link link;
  Wire wire = {kScene, kScene + sizeof kScene};
  const bool is_new = link.poll(wire, 0);
  const Sighting ball = link.find("ball");
  link.poll(wire, 231);
  return is_new && near(ball.x, 0.41) && near(ball.y, -0.12) && !link.find("ball").seen;
}

bool writes_a_command() {
  const auto packet = command_packet({0.5, 0, -1});
  return packet.size() == sizeof kCommand && memcmp(packet.data(), kCommand, packet.size()) == 0;
}

bool adds_up_a_turn() {
  Odometry<float> odometry(Kinematics<float>::differential(0.2), 1e-5);
  odometry.update({{0, 0}});
  return near(odometry.update({{static_cast<uint32_t>(-40000L), 40000}}).heading, 4 - 2 * PI);
}

void setup() {
  Serial.begin(115200);
  Serial.println(reads_a_scene() && writes_a_command() && adds_up_a_turn() ? "all is well" : "no");
  Serial.flush();
  cli();
  sleep_mode();  // That ends the simulation.
}

void loop() {}
