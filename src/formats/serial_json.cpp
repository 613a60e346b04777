#include "serial_json.hpp"

namespace ocellus {

SerialSetup read_serial(const JsonEntry& entry) {
  SerialSetup serial{.baud = entry["baud"].whole_number(300, 12'000'000)};
  if (entry.has("uart")) serial.uart = entry["uart"].whole_number(0, 99);
  return serial;
}

Json serial_json(const SerialSetup& serial) {
  return {{"uart", serial.uart ? Json(*serial.uart) : Json()}, {"baud", serial.baud}};
}

}  // namespace ocellus
