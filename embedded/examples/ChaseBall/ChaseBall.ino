// Turns towards the ball and drives at it, by what an OpenMV or Maix camera or `ocellus run
// --serial` sends. Join the camera's TX to this board's RX, and their grounds.

#include <Ocellus.h>

using namespace ocellus::embedded;

auto& port = Serial;  // On a Teensy or a Mega, the pins are Serial1.
Link camera;

const Kinematics<float> kChassis = Kinematics<float>::differential(0.15);  // Metres between wheels.
const float kTopSpeed = 0.8;  // Metres a second, at full power.
const uint8_t kPowerPins[] = {5, 6};
const uint8_t kDirectionPins[] = {4, 7};

void set_motor(int motor, float speed) {
  digitalWrite(kDirectionPins[motor], speed < 0 ? HIGH : LOW);
  analogWrite(kPowerPins[motor], static_cast<int>(255 * fabs(speed) / kTopSpeed));
}

void setup() {
  port.begin(115200);
  pinMode(LED_BUILTIN, OUTPUT);
  for (const uint8_t pin : kDirectionPins) pinMode(pin, OUTPUT);
}

void loop() {
  camera.poll(port, millis());
  digitalWrite(LED_BUILTIN, !camera.has_scene() || camera.scene().wrong_colors ? HIGH : LOW);

  // The name is the field file's. If packets stop, the ball is soon not seen, and the robot stands.
  const Sighting ball = camera.find("ball");
  Twist<float> wanted = {0, 0, 0};
  if (ball.has_position) {
    const float bearing = atan2(ball.y, ball.x);
    wanted = {ball.x > 0 ? 0.5F : 0.0F, 0, 3 * bearing};
  }

  const PerWheel<float> speeds = kChassis.wheel_speeds(kChassis.within(kTopSpeed, wanted));
  for (int motor = 0; motor < kChassis.wheel_count(); ++motor) set_motor(motor, speeds[motor]);
}
