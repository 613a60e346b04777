// A robot with every on-board part drives among 21 others and two keep-out areas. One generation
// of its planner must take at most 100,000 instructions, and everything must fit into 16 KB.

#include "board.hpp"
#include "ocellus/embedded/link.hpp"
#include "ocellus/embedded/planner.hpp"
#include "ocellus/embedded/reckoner.hpp"
#include "ocellus/embedded/slip_map.hpp"
#include "ocellus/embedded/wheel_pid.hpp"

namespace {

using namespace ocellus::embedded;
using Vec = Point<float>;

constexpr uint32_t kMostInstructions = 100000;
constexpr int kOthers = 21;
constexpr int kDrives = 50;
constexpr int kCycleMs = 33;
constexpr float kCycle = kCycleMs / 1000.0F;
constexpr float kRadius = 0.09F;

/// Holds the bytes that a camera has sent.
struct Port {
  Array<uint8_t, 64> bytes;
  size_t count;
  size_t taken;

  int available() const { return static_cast<int>(count - taken); }
  int read() { return bytes[taken++]; }
  size_t write(const uint8_t* /*sent*/, size_t size) { return size; }
} port;

const Kinematics<float> kChassis = Kinematics<float>::mecanum(0.12F, 0.12F);
const WheelPid<float> kPid(pid_gains_for(2.0F, 0.3F));
Link host;
Reckoner reckoner(kChassis, 0.001F);
SlipMap<float> slip = SlipMap<float>::identity();
PerWheel<WheelPid<float>> pids{{kPid, kPid, kPid, kPid}};
Planner<float> planner;
Array<Disc<float>, kOthers> others;
Array<Area<float>, 2> areas;
Ticks ticks;
volatile float power;

Dice dice(1);
uint32_t now_ms = 0;
uint32_t located = 0;

Vec within(Vec half) { return {half.x * (2 * dice.share() - 1), half.y * (2 * dice.share() - 1)}; }

/// All of a cycle but the planning.
void drive(Vec at, Vec velocity) {
  now_ms += kCycleMs;
  const auto fix = fix_packet(Fix{static_cast<uint16_t>(now_ms), 100, {at.x, at.y, 0}});
  port.count = port.taken = 0;
  for (size_t i = 0; i < fix.size(); ++i) port.bytes[port.count++] = fix.data()[i];
  host.poll(port, now_ms, reckoner);
  located += reckoner.update(now_ms, ticks) ? 1 : 0;
  reckoner.send_estimate(port);
  host.send_wheels(port, ticks);
  const PerWheel<float> speeds = kChassis.wheel_speeds(slip.corrected({velocity.x, velocity.y, 0}));
  for (int i = 0; i < kMaxWheels; ++i) {
    power = pids[i].update(speeds[i], 0.9F * speeds[i], kCycle);
    ticks[i] += static_cast<uint32_t>(static_cast<int32_t>(kCycleMs * speeds[i]));
  }
}

/// Starts, goals and robots fall anywhere, on each other too.
bool check_field(const char* name, Vec half, float others_speed) {
  const Vec area{0.3F * half.x, 0.4F * half.y};
  areas = {{{{-half.x, -area.y}, {area.x - half.x, area.y}},
            {{half.x - area.x, -area.y}, {half.x, area.y}}}};
  PlanScene<float> scene;
  scene.bounds = {-1.0F * half, half};
  scene.radius = kRadius;
  scene.discs = others.data();
  scene.disc_count = kOthers;
  scene.keep_out = areas.data();
  scene.keep_out_count = 2;
  scene.speed = 2;
  scene.horizon = 1;
  uint32_t most = 0;
  uint32_t sum = 0;
  uint32_t cycles = 0;
  uint32_t arrivals = 0;
  for (int trial = 0; trial < kDrives; ++trial) {
    for (Disc<float>& other : others)
      other = {within(half), kRadius, others_speed * within({1, 1})};
    scene.start = within(half);
    scene.goal = within(half);
    for (int cycle = 0; cycle < 300; ++cycle, ++cycles) {
      const uint32_t count = board::instructions_of([&] { planner.plan(scene); });
      most = count > most ? count : most;
      sum += count / 10;
      const Vec way = planner.point(1) - scene.start;
      if (planner.point_count() == 2 && norm(way) < 0.01F) {
        ++arrivals;
        break;
      }
      const Vec velocity = (1 / fmax(kCycle, norm(way) / scene.speed)) * way;
      drive(scene.start, velocity);
      scene.start = scene.start + kCycle * velocity;
      for (Disc<float>& other : others) {
        other.at = other.at + kCycle * other.velocity;
        if (!scene.bounds.holds(other.at)) other.velocity = -1.0F * other.velocity;
      }
    }
  }
  board::print(name);
  board::print(sum / cycles * 10, " instructions a generation, at most ");
  board::print(most, "; ");
  board::print(arrivals, " of 50 drives arrived\n");
  return most <= kMostInstructions && arrivals >= 45;
}

/// A loop of known length shows that instructions are what is counted.
bool counts_truly() {
  const uint32_t count = board::instructions_of([] {
    asm volatile("movw r0, #50000; 1: subs r0, #1; bne 1b" ::: "r0", "cc");
  });
  return count >= 99960 && count <= 100080;
}

}  // namespace

bool check() {
  bool well = counts_truly();
  well &= check_field("12 x 9 m, standing: ", {6, 4.5F}, 0);
  well &= check_field("12 x 9 m, moving: ", {6, 4.5F}, 1);
  well &= check_field("4 x 3 m, standing: ", {2, 1.5F}, 0);
  well &= check_field("4 x 3 m, moving: ", {2, 1.5F}, 1);
  board::print(board::variable_bytes(), " bytes of variables and ");
  board::print(board::stack_bytes(), " of stack\n");
  return well && located > 0 && board::variable_bytes() + board::stack_bytes() < 16 * 1024;
}
