#pragma once

// Starts the emulated board, and measures instructions and memory on it.

#include <stdint.h>

#include "ocellus/embedded/standard.hpp"

/// What the board runs. It says whether all is well.
bool check();

// From board.ld.
extern "C" {
extern uint32_t ram[], data_end[], variables_end[], ram_end[], data_image[];
extern void (*constructors[])(), (*constructors_end[])();
}

namespace board {

constexpr uint32_t kUnused = 0xA5C3E187;
volatile uint32_t* const kSysTick = reinterpret_cast<volatile uint32_t*>(0xE000E010);
volatile uint32_t* const kCoprocessors = reinterpret_cast<volatile uint32_t*>(0xE000ED88);

/// A semihosting call.
inline void ask_emulator(uint32_t operation, uintptr_t argument) {
  asm volatile("mov r0, %0; mov r1, %1; bkpt 0xAB" ::"r"(operation), "r"(argument)
               : "r0", "r1", "memory");
}

inline void print(const char* text) { ask_emulator(0x04, reinterpret_cast<uintptr_t>(text)); }

inline void print(uint32_t number, const char* unit) {
  char digits[11] = {};
  char* first = digits + 10;
  do {
    *--first = static_cast<char>('0' + number % 10);
  } while ((number /= 10) > 0);
  print(first);
  print(unit);
}

inline void leave(bool well) { ask_emulator(0x18, well ? 0x20026 : 0x20023); }

/// Under `-icount shift=0` an instruction takes a nanosecond, and the 25 MHz timer counts down.
template <class Work>
uint32_t instructions_of(Work work) {
  const uint32_t before = kSysTick[2];
  asm volatile("" ::: "memory");
  work();
  asm volatile("" ::: "memory");
  return 40 * ((before - kSysTick[2]) & 0xFFFFFF);
}

inline uint32_t variable_bytes() { return 4 * (variables_end - ram); }

/// The most that the stack has held.
inline uint32_t stack_bytes() {
  const uint32_t* word = variables_end;
  while (*word == kUnused) ++word;
  return 4 * (ram_end - word);
}

}  // namespace board

extern "C" inline void fault() { board::leave(false); }

extern "C" inline void reset() {
  *board::kCoprocessors |= 0xFU << 20U;
  asm volatile("dsb; isb");
  // The last bytes are the stack of this very function.
  for (volatile uint32_t* word = ram; word < ram + (16 * 1024 - 128) / 4; ++word) {
    *word = word < data_end ? data_image[word - ram] : word < variables_end ? 0 : board::kUnused;
  }
  board::kSysTick[1] = 0xFFFFFF;
  board::kSysTick[0] = 5;
  for (auto construct = constructors; construct < constructors_end; ++construct) (*construct)();
  board::leave(check());
}

__attribute__((section(".vectors"), used)) void (*const kVectors[])() = {reset, fault, fault};
