// The robot at the far end of a `SerialBody`: three omni wheels that follow its commands, and stop
// when those do. The encoders' totals go back.

#include <Ocellus.h>

using namespace ocellus::embedded;

Link host;

// Each wheel's bearing from forward in radians, and its distance from the middle in metres.
const Wheel<float> kWheels[] = {wheel_at(1.047F, 0.08F), wheel_at(3.142F, 0.08F),
                                wheel_at(-1.047F, 0.08F)};
const Kinematics<float> kChassis = Kinematics<float>::omni(kWheels, 3);
const float kTopSpeed = 1.2;  // Metres a second at a wheel's rim, at full power.

struct Motor {
  uint8_t power, direction, encoder_a, encoder_b;
  bool was_high;
};
Motor motors[] = {{5, 4, 2, 3, false}, {6, 7, 10, 11, false}, {9, 8, 14, 15, false}};
Ticks ticks = {};
uint32_t reported_ms = 0;

// Polling suits coarse encoders. Fine ones need interrupts, or the board's own counters.
void count_ticks(Motor& motor, uint32_t& total) {
  const bool is_high = digitalRead(motor.encoder_a) == HIGH;
  if (is_high == motor.was_high) return;
  motor.was_high = is_high;
  total += is_high == (digitalRead(motor.encoder_b) == HIGH) ? -1 : 1;
}

void setup() {
  Serial.begin(115200);
  for (const Motor& motor : motors) pinMode(motor.direction, OUTPUT);
}

void loop() {
  const uint32_t now_ms = millis();
  host.poll(Serial, now_ms);
  for (int i = 0; i < 3; ++i) count_ticks(motors[i], ticks[i]);
  if (now_ms - reported_ms < 10) return;
  reported_ms = now_ms;
  host.send_wheels(Serial, ticks);

  const PerWheel<float> speeds = kChassis.wheel_speeds(kChassis.within(kTopSpeed, host.command()));
  for (int i = 0; i < 3; ++i) {
    digitalWrite(motors[i].direction, speeds[i] < 0 ? HIGH : LOW);
    analogWrite(motors[i].power, static_cast<int>(255 * fabs(speeds[i]) / kTopSpeed));
  }
}
