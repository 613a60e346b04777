#include "drive/model_json.hpp"

#include "ocellus/formats/drive_files.hpp"
#include "packing.hpp"

namespace ocellus {
namespace {

using embedded::kSlipNodes;

double number_from(const JsonEntry& entry, double least, double most) {
  const double value = entry.number();
  entry.require(value >= least && value <= most,
                fmt::format("should be from {} to {}", least, most));
  return value;
}

/// No number here is large in a real robot, and a large one would become a wild command.
template <std::size_t N>
std::array<double, N> modest_numbers(const JsonEntry& entry) {
  constexpr double kLargest = 1000;
  const std::array<double, N> values = entry.numbers<N>();
  entry.require(std::ranges::all_of(values, [](double v) { return std::abs(v) <= kLargest; }),
                fmt::format("should have no number beyond {}", kLargest));
  return values;
}

std::vector<float> floats_in(const JsonEntry& entry) {
  auto values = unpack_floats(entry.text());
  entry.require(values.has_value(), "should be eight hexadecimal digits for each finite number");
  return *std::move(values);
}

Response read_response(const JsonEntry& entry) {
  const auto harmonics = [&](const char* key) {
    return Harmonics{modest_numbers<1 + 2 * Harmonics::kOrders>(entry[key])};
  };
  return {.delay = number_from(entry["latency"], 0, Response::kLongestDelay),
          .motor_lag = number_from(entry["motor_lag"], 0, 10),
          .turn_lag = number_from(entry["turn_lag"], 0, 10),
          .grip = entry.has("grip") ? number_from(entry["grip"], 0.01, Response::kFullGrip)
                                    : Response::kFullGrip,
          .speed = harmonics("speed"),
          .drift = harmonics("drift"),
          .veer = harmonics("veer"),
          .spin = number_from(entry["spin"], 0.01, 100)};
}

SlipMap read_slip(const JsonEntry& entry) {
  SlipMap map = SlipMap::identity();
  map.spin_gain = number_from(entry["spin_gain"], 0.01, 100);
  const std::vector<JsonEntry> nodes = entry["nodes"].items();
  entry["nodes"].require(nodes.size() == kSlipNodes, fmt::format("should be {} nodes", kSlipNodes));
  for (int i = 0; i < kSlipNodes; ++i) {
    if (nodes[i].json().is_null()) continue;
    const auto [along, across, spin] = modest_numbers<3>(nodes[i]);
    map.nodes[i] = {along, across, spin};
    map.known |= std::uint64_t{1} << i;
  }
  return map;
}

LearnedCorrection read_correction(const JsonEntry& entry, bool poses_alone) {
  LearnedCorrection learned{{}, floats_in(entry["least"]), floats_in(entry["most"])};
  const std::vector<JsonEntry> items = entry["networks"].items();
  entry["networks"].require(items.size() <= LearnedCorrection::kMostNetworks, "has too many");
  for (const JsonEntry& item : items) {
    const auto units = [&](const char* key) {
      return item[key].whole_number(0, Network::kMostUnits);
    };
    learned.networks.push_back({{units("inputs"), units("hidden"), units("second_hidden"),
                                 units("outputs"), item["shortcut"].json() == true},
                                floats_in(item["weights"])});
  }
  entry.require(fits(learned, poses_alone), "does not have the inputs and weights of a predictor");
  return learned;
}

Json slip_json(const SlipMap& map) {
  Json nodes = Json::array();
  for (int i = 0; i < kSlipNodes; ++i) {
    const auto [along, across, spin] = map.nodes[i];
    nodes.push_back(map.knows_node(i) ? Json{along, across, spin} : Json());
  }
  return {{"spin_gain", map.spin_gain}, {"nodes", nodes}};
}

Json correction_json(const std::optional<LearnedCorrection>& learned) {
  if (!learned) return nullptr;
  Json networks = Json::array();
  for (const auto& [shape, weights] : learned->networks) {
    networks.push_back({{"inputs", shape.inputs},
                        {"hidden", shape.hidden},
                        {"second_hidden", shape.second_hidden},
                        {"outputs", shape.outputs},
                        {"shortcut", shape.shortcut},
                        {"weights", pack_floats(weights)}});
  }
  return {{"least", pack_floats(learned->least)},
          {"most", pack_floats(learned->most)},
          {"networks", networks}};
}

}  // namespace

DriveModel read_drive(const JsonEntry& entry) {
  DriveModel model{.input = entry["input"].choice(kDriveInputNames),
                   .response = read_response(entry),
                   .delay_sigma = entry["latency_sigma"].amount(),
                   .slip = read_slip(entry["slip_map"])};
  if (entry.has("own")) model.own = read_correction(entry["own"], false);
  if (entry.has("others")) model.others = read_correction(entry["others"], true);
  if (entry.has("on_board")) model.on_board = floats_in(entry["on_board"]);
  return model;
}

void write_drive(const DriveModel& model, Json& json) {
  const Response& response = model.response;
  json.update({{"input", name_of(model.input)},
               {"latency", response.delay},
               {"latency_sigma", model.delay_sigma},
               {"motor_lag", response.motor_lag},
               {"turn_lag", response.turn_lag},
               {"grip", response.grip < Response::kFullGrip ? Json(response.grip) : Json()},
               {"speed", response.speed.terms},
               {"drift", response.drift.terms},
               {"veer", response.veer.terms},
               {"spin", response.spin},
               {"slip_map", slip_json(model.slip)},
               {"own", correction_json(model.own)},
               {"others", correction_json(model.others)},
               {"on_board", model.on_board.empty() ? Json() : Json(pack_floats(model.on_board))}});
}

}  // namespace ocellus
