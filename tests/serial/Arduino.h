#pragma once

// Stands in for a Cortex-M board's core, which Debian does not have, with its troublesome macros.

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define abs(x) ((x) < 0 ? -(x) : (x))
#define round(x) ((long)((x) + 0.5))

enum { LOW, HIGH, OUTPUT, LED_BUILTIN };

uint32_t millis();
void pinMode(int pin, int mode);
int digitalRead(int pin);
void digitalWrite(int pin, int level);
void analogWrite(int pin, int level);

extern struct HardwareSerial {
  void begin(long baud);
  int available();
  int read();
  size_t write(const uint8_t* bytes, size_t count);
} Serial;
