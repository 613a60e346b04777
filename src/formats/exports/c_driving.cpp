#include <fmt/format.h>

#include "exports/formats.hpp"
#include "ocellus/embedded/reckoner.hpp"

namespace ocellus::exports {
namespace {

constexpr std::string_view kSlipText = R"(
#define OCELLUS_HAS_SLIP_MAP 1
#define OCELLUS_LATENCY {latency} /* Seconds. */

/* With the Arduino library: const ocellus::embedded::SlipMap<float> slip = OCELLUS_SLIP_MAP; */
#define OCELLUS_SLIP_MAP {{{{{{OCELLUS_SLIP_NODES}}}}, OCELLUS_SPIN_GAIN, OCELLUS_SLIP_KNOWN}}
#define OCELLUS_SPIN_GAIN {spin_gain}
#define OCELLUS_SLIP_KNOWN 0x{known:016x}ULL

/* Along, across and spin, for {count} directions counter-clockwise from forward. */
#define OCELLUS_SLIP_NODES{nodes}
)";

constexpr std::string_view kWeightsText = R"(
#define OCELLUS_HAS_WEIGHTS 1

/* With the Arduino library: reckoner.use_weights(ocellus_weights); */
static const float ocellus_weights[{}] = {{{}
}};
)";

/// Nine digits give back the very float, so the robot names these weights as the profile does.
std::string float_literal(double value) {
  return fmt::format("{:.8e}f", static_cast<float>(value));
}

}  // namespace

Export c_driving(const Profile& profile) {
  Export made;
  made.bytes = 0;
  if (!profile.drive || profile.drive->input != DriveInput::kCommands) {
    made.text = "\n#define OCELLUS_HAS_SLIP_MAP 0\n#define OCELLUS_HAS_WEIGHTS 0\n";
    return made;
  }
  const DriveModel& model = *profile.drive;
  std::string nodes;
  for (const auto& [along, across, spin] : model.slip.nodes) {
    nodes += fmt::format(" \\\n  {{{}, {}, {}}},", float_literal(along), float_literal(across),
                         float_literal(spin));
  }
  made.text = fmt::format(kSlipText, fmt::arg("latency", float_literal(model.response.delay)),
                          fmt::arg("spin_gain", float_literal(model.slip.spin_gain)),
                          fmt::arg("known", model.slip.known), fmt::arg("nodes", nodes),
                          fmt::arg("count", embedded::kSlipNodes));
  made.bytes = sizeof(embedded::SlipMap<float>);

  if (model.on_board.size() != embedded::reckoning::kWeights) {
    made.text += "\n#define OCELLUS_HAS_WEIGHTS 0\n";
    made.problems.push_back({"no_weights",
                             "the robot's own network has not been trained, so it will reckon by "
                             "its encoders alone; see 'ocellus pilot go --train'"});
    return made;
  }
  std::string weights;
  for (std::size_t i = 0; i < model.on_board.size(); ++i) {
    weights += fmt::format("{}{},", i % 4 == 0 ? "\n  " : " ", float_literal(model.on_board[i]));
  }
  made.text += fmt::format(kWeightsText, model.on_board.size(), weights);
  made.bytes = sizeof(embedded::SlipMap<float>) + sizeof(float) * model.on_board.size();
  return made;
}

}  // namespace ocellus::exports
