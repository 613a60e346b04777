#include "sensor_json.hpp"

namespace ocellus {
namespace {

SensorValue read_value(const JsonEntry& entry) {
  if (entry.json().is_string()) return std::string(entry.text());
  if (entry.json().is_array()) return entry.numbers();
  if (entry.json().is_boolean()) return entry.json().get<bool>() ? 1.0 : 0.0;
  entry.require(entry.json().is_number(), "should be a number, a word or a list of numbers");
  return entry.number();
}

}  // namespace

SensorSettings read_sensor(const JsonEntry& entry) {
  SensorSettings sensor{.driver = std::string(entry["driver"].text())};
  const JsonEntry values = entry["values"];
  for (const auto& item : values.object().items()) {
    sensor.values[item.key()] = read_value(values[item.key()]);
  }
  return sensor;
}

Json sensor_json(const SensorSettings& sensor) {
  Json values = Json::object();
  for (const auto& [name, value] : sensor.values) {
    values[name] = std::visit([](const auto& plain) { return Json(plain); }, value);
  }
  return {{"driver", sensor.driver}, {"values", values}};
}

}  // namespace ocellus
