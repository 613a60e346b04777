// A robot on a 32-bit board that knows where it is now, although its camera is late. It follows
// the computer's commands, but does not wait for the computer to stop it at the field's edge.
// Under 'ocellus pilot go --train' its network learns how the wheels slip.

#ifdef __AVR__
#error "This sketch needs a 32-bit board"
#endif

#include <Ocellus.h>

// From 'ocellus export c-header -o robot.h', beside this sketch. It can do without.
#if __has_include("robot.h")
#include "robot.h"
#endif

using namespace ocellus::embedded;

const Wheel<float> kWheels[] = {wheel_at(1.047F, 0.08F), wheel_at(3.142F, 0.08F),
                                wheel_at(-1.047F, 0.08F)};
const Kinematics<float> kChassis = Kinematics<float>::omni(kWheels, 3);
const float kMetresPerTick = 0.001F;
const float kTopSpeed = 1.2F;  // Metres a second at a wheel's rim, at full power.
const float kEdgeX = 1.1F;
const float kEdgeY = 0.8F;

Link host;
Reckoner reckoner(kChassis, kMetresPerTick);

struct Motor {
  uint8_t power, direction, encoder_a, encoder_b;
  bool was_high;
};
Motor motors[] = {{5, 4, 2, 3, false}, {6, 7, 10, 11, false}, {9, 8, 14, 15, false}};
Ticks ticks = {};
uint32_t updated_ms = 0;

// Polling suits coarse encoders. Fine ones need interrupts, or the board's own counters.
void count_ticks(Motor& motor, uint32_t& total) {
  const bool is_high = digitalRead(motor.encoder_a) == HIGH;
  if (is_high == motor.was_high) return;
  motor.was_high = is_high;
  total += is_high == (digitalRead(motor.encoder_b) == HIGH) ? -1 : 1;
}

bool leads_off_the_field(Pose<float> pose, Twist<float> command) {
  const Pose<float> soon = moved(pose, 0.1F * command);
  return fabs(soon.x) > fmax(kEdgeX, fabs(pose.x)) || fabs(soon.y) > fmax(kEdgeY, fabs(pose.y));
}

void setup() {
  Serial.begin(115200);
  for (const Motor& motor : motors) pinMode(motor.direction, OUTPUT);
#if OCELLUS_HAS_WEIGHTS
  reckoner.use_weights(ocellus_weights);
#endif
}

void loop() {
  const uint32_t now_ms = millis();
  host.poll(Serial, now_ms, reckoner);
  for (int i = 0; i < 3; ++i) count_ticks(motors[i], ticks[i]);
  if (now_ms - updated_ms < 10) return;
  updated_ms = now_ms;
  const bool has_pose = reckoner.update(now_ms, ticks);
  host.send_wheels(Serial, ticks);
  reckoner.send_estimate(Serial);

  Twist<float> command = kChassis.within(kTopSpeed, host.command());
  if (has_pose && leads_off_the_field(reckoner.pose(), command)) command = {};
  const PerWheel<float> speeds = kChassis.wheel_speeds(command);
  for (int i = 0; i < 3; ++i) {
    digitalWrite(motors[i].direction, speeds[i] < 0 ? HIGH : LOW);
    analogWrite(motors[i].power, static_cast<int>(255 * fabs(speeds[i]) / kTopSpeed));
  }
}
