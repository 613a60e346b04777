#include "ocellus/formats/recorded.hpp"

#include <climits>

#include "json_entry.hpp"

namespace ocellus {
namespace {

constexpr Names<YuvRange, 2> kRanges{{{"limited", YuvRange::kLimited}, {"full", YuvRange::kFull}}};

Json json_of(const RecordedOptions& options) {
  return {{"stills", options.stills}, {"live", options.live}};
}

Json json_of(const RecordedFrame& frame) {
  const ImageView& image = frame.image;
  return {{"t", frame.time},
          {"camera", frame.camera},
          {"file", frame.file},
          {"number", frame.number ? Json(*frame.number) : Json()},
          {"size", {image.size.width, image.size.height}},
          {"stride", image.stride},
          {"format", name_of(image.format)},
          {"range", kRanges.at(static_cast<std::size_t>(image.range)).first}};
}

Json json_of(const RecordedCommand& command) {
  const auto [forward, left, spin] = command.twist;
  return {{"t", command.time}, {"forward", forward}, {"left", left}, {"spin", spin}};
}

Json json_of(const WheelReading& reading) {
  return {{"t", reading.time},
          {"ticks", reading.ticks},
          {"gyro", reading.gyro ? Json(*reading.gyro) : Json()}};
}

Json json_of(const TimedPose& seen) {
  const auto [position, heading] = seen.pose;
  return {{"t", seen.time}, {"x", position.x}, {"y", position.y}, {"heading", heading}};
}

Json json_of(const RecordedSense& sense) {
  return {{"t", sense.time},
          {"problem", sense.problem ? problems_json({&*sense.problem, 1})[0] : Json()}};
}

Json json_of(const RecordedTurn& turn) {
  Json lost = Json::array();
  for (const auto& [camera, time] : turn.lost) lost.push_back({{"camera", camera}, {"t", time}});
  const Json work =
      turn.work ? Json{{"launched", turn.work->launched}, {"ended", turn.work->ended}} : Json();
  return {{"t", turn.time}, {"work", work}, {"lost", lost}};
}

// JSON writes what is no number as null.
double number_in(const JsonEntry& entry, const std::string& key) {
  return entry.has(key) ? entry[key].number() : std::nan("");
}

std::uint64_t count_in(const JsonEntry& entry, std::uint64_t most) {
  entry.require(entry.json().is_number_unsigned() && entry.json().get<std::uint64_t>() <= most,
                fmt::format("should be a whole number up to {}", most));
  return entry.json().get<std::uint64_t>();
}

Recorded read_options(const JsonEntry& entry, std::string_view) {
  return RecordedOptions{entry["stills"].json() == true, entry["live"].json() == true};
}

Recorded read_frame(const JsonEntry& entry, std::string_view pixels) {
  const std::optional<PixelFormat> format = parse_pixel_format(entry["format"].text());
  entry["format"].require(format.has_value(), "is not a pixel format");
  RecordedFrame frame{
      .image = {reinterpret_cast<const std::uint8_t*>(pixels.data()), entry["size"].frame_size(),
                entry["stride"].whole_number(1, INT_MAX), *format, entry["range"].choice(kRanges)},
      .time = entry["t"].number(),
      .camera = entry["camera"].whole_number(0, INT_MAX),
      .file = std::string(entry["file"].text())};
  if (entry.has("number")) frame.number = count_in(entry["number"], INT64_MAX);
  const ImageView& image = frame.image;
  if (auto sound = check_layout(image.format, image.size, image.stride); !sound) {
    throw JsonMistake(sound.error().message);
  }
  entry["size"].require(pixels.size() == frame_bytes(image.format, image.size, image.stride),
                        "does not agree with the frame's length");
  return frame;
}

Recorded read_command(const JsonEntry& entry, std::string_view) {
  return RecordedCommand{
      entry["t"].number(),
      {number_in(entry, "forward"), number_in(entry, "left"), number_in(entry, "spin")}};
}

Recorded read_wheels(const JsonEntry& entry, std::string_view) {
  WheelReading reading{number_in(entry, "t")};
  const std::vector<JsonEntry> ticks = entry["ticks"].items();
  entry["ticks"].require(ticks.size() == reading.ticks.size(), "should be 4 numbers");
  for (std::size_t i = 0; i < ticks.size(); ++i) reading.ticks[i] = count_in(ticks[i], UINT32_MAX);
  if (entry.has("gyro")) reading.gyro = entry["gyro"].number();
  return reading;
}

Recorded read_pose(const JsonEntry& entry, std::string_view) {
  return TimedPose{{{number_in(entry, "x"), number_in(entry, "y")}, number_in(entry, "heading")},
                   number_in(entry, "t")};
}

Recorded read_sense(const JsonEntry& entry, std::string_view) {
  RecordedSense sense{entry["t"].number()};
  if (entry.has("problem")) {
    sense.problem = {std::string(entry["problem"]["code"].text()),
                     std::string(entry["problem"]["message"].text())};
  }
  return sense;
}

Recorded read_turn(const JsonEntry& entry, std::string_view) {
  RecordedTurn turn{entry["t"].number()};
  if (entry.has("work")) {
    turn.work = {entry["work"]["launched"].whole_number(0, INT_MAX)};
    for (const JsonEntry& job : entry["work"]["ended"].items()) {
      turn.work->ended.push_back(job.whole_number(0, INT_MAX));
    }
  }
  for (const JsonEntry& lost : entry["lost"].items()) {
    turn.lost.emplace_back(lost["camera"].whole_number(0, INT_MAX), lost["t"].number());
  }
  return turn;
}

Recorded read_scene(const JsonEntry& entry, std::string_view text) {
  return RecordedScene{entry["t"].number(), text};
}

}  // namespace

double time_of(const Recorded& message) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.time; }) return each.time;
        return 0.0;
      },
      message);
}

void encode(const Recorded& message, std::string& bytes) {
  std::visit(
      [&](const auto& each) {
        if constexpr (requires { each.json; }) {
          bytes.assign(each.json);
        } else {
          bytes.assign(std::string_view(compact(json_of(each))));
        }
      },
      message);
  if (const auto* const frame = std::get_if<RecordedFrame>(&message)) {
    const ImageView& image = frame->image;
    const std::size_t total =
        bytes.size() + 1 + frame_bytes(image.format, image.size, image.stride);
    bytes.reserve(total);
    bytes.append("\n").append(reinterpret_cast<const char*>(image.data), bytes_in_use(image));
    bytes.resize(total);
  }
}

Result<Recorded> decode_recorded(std::size_t topic, std::string_view bytes) {
  constexpr std::size_t kLongestJson = 1 << 20;
  constexpr std::array kReaders{read_options, read_frame, read_scene, read_command,
                                read_wheels,  read_pose,  read_sense, read_turn};
  if (topic == 0) return RecordedProfile{bytes};
  const auto reader = kReaders.at(topic - 1);
  const std::string_view text = reader == read_frame ? bytes.substr(0, bytes.find('\n')) : bytes;
  if (reader == read_frame) bytes.remove_prefix(std::min(text.size() + 1, bytes.size()));
  const auto damaged = [&](std::string_view cause) {
    return fail("damaged_recording", "a message on {} is wrong: {}", kTopics[topic].name, cause);
  };
  if (text.size() > kLongestJson) return damaged("it is too long");
  try {
    const Json json = parse_bounded(text);
    return reader({json, ""}, bytes);
  } catch (const JsonMistake& mistake) {
    return damaged(mistake.what());
  } catch (const Json::exception&) {
    return damaged("it is not JSON");
  }
}

}  // namespace ocellus
