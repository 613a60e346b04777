#include <fcntl.h>
#include <sys/stat.h>
#include <zstd.h>

#include <thread>

#include "io/scratch.hpp"
#include "ocellus/core/random.hpp"
#include "ocellus/drive/go_to_pose.hpp"
#include "ocellus/drive/trail.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/profile_json.hpp"
#include "ocellus/io/frame_source.hpp"
#include "ocellus/io/recorded_body.hpp"
#include "ocellus/io/work_gate.hpp"
#include "ocellus/sim/simulator.hpp"

namespace ocellus {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

Profile bare_profile() { return {.camera = {.size = {8, 6}}}; }

ImageBuffer noise(Size size, PixelFormat format, std::uint64_t seed, int padding = 0) {
  ImageBuffer image(
      {nullptr, size, packed_stride(format, size.width) + padding, format, YuvRange::kFull});
  Random random(seed);
  for (std::uint8_t& byte : image.bytes()) byte = random.bits();
  return image;
}

/// All that can be read of a recording.
struct Contents {
  explicit Contents(const std::string& bytes) {
    auto recording = Recording::open(std::make_unique<std::istringstream>(bytes), "a.mcap",
                                     [&](const Problem& note) { notes.push_back(note.code); });
    if (!recording) problems.push_back(recording.error().message);
    while (recording) {
      const auto message = recording->next();
      if (!message) {
        problems.push_back(message.error().message);
      } else if (*message) {
        encode(**message, messages.emplace_back());
        frames += std::holds_alternative<RecordedFrame>(**message) ? 1 : 0;
      } else {
        break;
      }
    }
  }

  std::vector<std::string> messages;
  int frames = 0;
  std::vector<std::string> notes;
  std::vector<std::string> problems;
};

class Recordings : public Scratch {
 protected:
  Recorder start(const std::string& path, bool live = false) {
    const auto keep = [this](const Problem& note) { notes.push_back(note.code); };
    return Recorder::create(path, bare_profile(), {.live = live, .on_note = keep}).value();
  }

  /// Each frame fills a chunk.
  std::string three_chunks() {
    Recorder recorder = start("a.mcap");
    ImageBuffer image = ImageBuffer::rgb({640, 560});
    for (int i = 0; i < 3; ++i) {
      std::ranges::fill(image.bytes(), i);
      recorder.add(RecordedFrame{image.view(), 1.0 * i});
    }
    EXPECT_TRUE(recorder.close());
    return bytes_of("a.mcap");
  }

  std::vector<std::string> notes;
};

TEST_F(Recordings, KeepEachPixelFormatAndTimeAsItWas) {
  constexpr int kFormats = static_cast<int>(PixelFormat::kGbrg) + 1;
  const auto made = [](int i) { return noise({8, 6}, static_cast<PixelFormat>(i), i, i % 2 * 4); };
  Recorder recorder = start("a.mcap");
  for (int i = 0; i < kFormats; ++i) {
    recorder.add(RecordedFrame{made(i).view(), 1e5 + i / 29.97, 0, "../up/match.mp4", 7 + i});
  }
  ASSERT_TRUE(recorder.close());

  const std::vector<std::filesystem::path> paths{"a.mcap"};
  FrameSource source = FrameSource::open(paths, {}).value();
  for (int i = 0; i < kFormats; ++i) {
    const Frame frame = source.next().value().value();
    const ImageBuffer given = made(i);
    const ImageView& image = frame.image.view();
    EXPECT_EQ(frame.time, 1e5 + i / 29.97);
    EXPECT_EQ(frame.name(), fmt::format("a.mcap/match.mp4#{}", 7 + i));
    ASSERT_TRUE(image.format == given.view().format && image.stride == given.view().stride &&
                image.range == YuvRange::kFull);
    EXPECT_TRUE(std::equal(image.data, image.data + bytes_in_use(image), given.view().data));
  }
  EXPECT_FALSE(source.next().value());
}

// Never write this sample again. A new format gets one of its own.
TEST(StoredRecording, OfTheFirstFormatOpensWhole) {
  Recording recording = Recording::open(SAMPLES "/format-1.mcap").value();
  const auto next = [&]<class T>(const T&) {
    return std::get<T>(recording.next().value().value());
  };
  EXPECT_EQ(parse_profile(next(RecordedProfile{}).json, "").value().camera.size, (Size{2, 2}));
  EXPECT_TRUE(next(RecordedOptions{}).stills);
  const RecordedFrame frame = next(RecordedFrame{});
  EXPECT_TRUE(frame.time == 0.1 && frame.file == "match.mp4" && frame.number == 3);
  EXPECT_TRUE(frame.image.format == PixelFormat::kYuyv && frame.image.range == YuvRange::kFull);
  EXPECT_THAT(std::vector(frame.image.data, frame.image.data + 8),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 10));
  EXPECT_EQ(next(TimedPose{}).pose.heading, 3);
  const WheelReading reading = next(WheelReading{});
  EXPECT_TRUE(reading.ticks[2] == UINT32_MAX && reading.gyro == -0.5);
  EXPECT_EQ(next(RecordedSense{}).problem.value().code, "no_port");
  EXPECT_THAT(std::string(next(RecordedScene{}).json), HasSubstr(R"("t":0.1)"));
  EXPECT_EQ(next(RecordedCommand{}).twist.spin, -1);
  const RecordedTurn turn = next(RecordedTurn{});
  EXPECT_TRUE(turn.work.value().ended.at(0) == 1 && turn.lost.at(0).second == 0.2);
  EXPECT_FALSE(recording.next().value());
}

TEST_F(Recordings, OpenWhereverTheyAreCutAndWhateverFollows) {
  const std::string whole = three_chunks();
  const Contents all(whole);
  ASSERT_TRUE(all.frames == 3 && all.notes.empty() && all.problems.empty());
  int frames = 0;
  for (std::size_t size = 8; size < whole.size(); size += 23) {
    for (const std::string& tail : {std::string(), std::string(4096, 0)}) {
      const Contents cut(whole.substr(0, size) + tail);
      ASSERT_THAT(cut.problems, ElementsAre()) << size;
      ASSERT_THAT(cut.notes, ElementsAre("cut_off"));
      ASSERT_TRUE(std::equal(cut.messages.begin(), cut.messages.end(), all.messages.begin()));
      ASSERT_GE(cut.frames, tail.empty() ? std::exchange(frames, cut.frames) : frames);
    }
  }
  EXPECT_EQ(frames, 3);
}

TEST_F(Recordings, ReachTheDiskWhileNothingMoreComes) {
  Recorder recorder = start("a.mcap", true);
  recorder.add(RecordedFrame{noise({8, 6}, PixelFormat::kRgb, 0).view()});
  for (int tries = 0; tries < 1000 && Contents(bytes_of("a.mcap")).frames == 0; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_EQ(Contents(bytes_of("a.mcap")).frames, 1);
}

TEST_F(Recordings, ADamagedChunkIsRefusedAndTheRestCanBeRead) {
  std::string bytes = three_chunks();
  const std::string zstd_magic = "\x28\xB5\x2F\xFD";
  bytes[bytes.rfind(zstd_magic, bytes.rfind(zstd_magic) - 1) + 40] ^= 1;
  const Contents contents(bytes);
  EXPECT_THAT(contents.problems, ElementsAre(HasSubstr("a.mcap: a chunk is damaged")));
  EXPECT_THAT(contents.notes, ElementsAre("recording_gap"));
  EXPECT_EQ(contents.frames, 2);
}

std::string number(std::uint64_t value, int bytes = 8) {
  return {reinterpret_cast<const char*>(&value), static_cast<std::size_t>(bytes)};
}

std::string record(char op, const std::string& content) {
  return op + number(content.size()) + content;
}

std::string chunk_of(const std::string& records, std::uint64_t declared) {
  std::string packed(1 << 16, 0);
  packed.resize(ZSTD_compress(packed.data(), packed.size(), records.data(), records.size(), 1));
  return record(6, number(0) + number(0) + number(declared) + number(0, 4) + number(4, 4) + "zstd" +
                       number(packed.size()) + packed);
}

std::string file_of(const std::string& records) {
  const std::string magic = "\x89MCAP0\r\n";
  return magic + records + record(15, number(0, 4)) + magic;
}

TEST(Bombs, AreRefusedAtOnce) {
  const std::string padding = record('\x80', std::string(16 << 20, 0));
  EXPECT_THAT(Contents(file_of(chunk_of(padding, 1ULL << 40U))).problems,
              Contains(HasSubstr("would unpack to 1048576 MB")));
  EXPECT_THAT(Contents(file_of(chunk_of(padding, 1000))).problems, Contains(HasSubstr("damaged")));
  const std::string chunk = chunk_of(padding, padding.size());
  std::string chunks;
  for (int i = 0; i < 10'000; ++i) chunks += chunk;
  EXPECT_THAT(Contents(file_of(chunks)).problems, ElementsAre(HasSubstr("unpacks to far more")));
}

TEST(OtherFiles, AreRefusedWithTheCause) {
  const auto channel = [](const std::string& topic, const std::string& encoding) {
    return file_of(record(4, number(0, 4) + number(topic.size(), 4) + topic +
                                 number(encoding.size(), 4) + encoding + number(0, 4)));
  };
  EXPECT_THAT(Contents("text").problems, ElementsAre("a.mcap: it is not an MCAP recording"));
  EXPECT_THAT(Contents(channel("/image", "cdr")).problems, ElementsAre(HasSubstr("not one that")));
  EXPECT_THAT(Contents(channel("/ocellus/frames", "ocellus.frame.2")).problems,
              ElementsAre(HasSubstr("update Ocellus")));
}

TEST_F(Recordings, LoseNoFileThatWasThere) {
  const std::string first = three_chunks();
  start("a.mcap");
  start("a.mcap");
  EXPECT_EQ(bytes_of("a.1.mcap"), first);
  EXPECT_EQ(Contents(bytes_of("a.2.mcap")).messages.size(), 2);
  EXPECT_THAT(notes, ElementsAre("moved_aside", "moved_aside"));
  put("notes.txt", "mine");
  EXPECT_EQ(Recorder::create("notes.txt", bare_profile()).error().code, "would_overwrite");
  EXPECT_EQ(bytes_of("notes.txt"), "mine");
}

TEST_F(Recordings, ADiskThatHangsCostsFramesButNoWaitAndNoCommand) {
  ASSERT_EQ(::mkfifo("disk", 0600), 0);
  const int idle_reader = ::open("disk", O_RDONLY | O_NONBLOCK);
  Recorder recorder = start("disk", true);
  const ImageBuffer image = noise({1024, 1024}, PixelFormat::kRgb, 0);
  int added = 0;
  for (; added < 100 && notes.empty(); ++added) {
    recorder.add(RecordedFrame{image.view()});
    recorder.add(RecordedCommand{});
  }
  EXPECT_THAT(notes, ElementsAre("slow_disk"));

  std::string bytes;
  std::thread disk([&] { bytes = bytes_of("disk"); });
  EXPECT_TRUE(recorder.close());
  disk.join();
  ::close(idle_reader);
  const Contents contents(bytes);
  EXPECT_EQ(contents.frames, added - 1);
  EXPECT_EQ(contents.messages.size(), 2 + contents.frames + added);
  EXPECT_THAT(notes, Contains("frames_left_out"));
}

TEST(WorkGate, AReplaySeesWorkEndBeforeTheSameFrame) {
  const auto has_ended = [](const std::future<void>& work) {
    return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  std::vector<WorkNews> turns;
  {
    WorkGate gate;
    std::promise<void> go;
    const auto slow = WorkGate::launch([wait = go.get_future().share()] { wait.wait(); });
    turns.push_back(gate.pass());
    go.set_value();
    while (!has_ended(slow)) {
      turns.push_back(gate.pass());
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  WorkGate gate;
  const auto quick = WorkGate::launch([] {});
  for (const WorkNews& turn : turns) {
    EXPECT_FALSE(has_ended(quick));
    gate.pass_as(turn);
  }
  EXPECT_TRUE(has_ended(quick));
  const auto unrecorded = WorkGate::launch([] {});
  gate.pass_as({.launched = 1});
  EXPECT_TRUE(has_ended(unrecorded));
}

/// Drives by its wheels towards a goal that the frames' pixels move, so that every sense counts.
struct Wanderer {
  explicit Wanderer(Body& given) : body(given), trail(given.chassis()), driver(given.chassis()) {}

  void cycle(double now) {
    const Senses senses = body.sense(now).value();
    for (const WheelReading& reading : senses.wheels) trail.add(reading);
    if (senses.frame) goal.position.y = rgb_at(senses.frame->image, 20, 20).g / 255.0;
    if (!senses.poses.empty()) goal.heading = senses.poses.back().pose.position.x;
    const Pose pose = trail.at(now).value_or(Trail::Point{}).odometry;
    ASSERT_TRUE(body.drive(driver.steer(pose, goal, 0.02), now));
  }

  Body& body;
  Trail trail;
  GoToPose driver;
  Pose goal{{0.3, 0}};
};

TEST_F(Recordings, AReplayedBodyLeadsToTheSameCommands) {
  for (const bool has_frames : {true, false}) {
    const sim::Physique physique = sim::draw_physique(sim::Wheels::kFourOmni, 0.09, 2);
    sim::Simulator simulator(
        sim::draw_world(preset_field("rcj-2026").value(), View::kMirror, {64, 48}, 1), {}, physique,
        {.frames = has_frames});
    Recorder recorder = start("a.mcap");
    RecordedBody recorded(simulator.body(), recorder);
    Wanderer first(recorded);
    for (int i = 0; i < 60; ++i) first.cycle(0.02 * i);
    ASSERT_TRUE(recorder.close());
    ASSERT_GT(norm(simulator.moment().robot.position), 0.1);

    for (const double goal : {0.3, 0.31}) {
      ReplayedBody replayed(Recording::open("a.mcap").value(), physique.chassis);
      Wanderer again(replayed);
      again.goal.position.x = goal;
      int cycles = 0;
      for (; const auto now = replayed.next_time(); ++cycles) again.cycle(*now);
      EXPECT_EQ(cycles, 60);
      EXPECT_EQ(replayed.parted_at().has_value(), goal != 0.3);
      EXPECT_EQ(again.trail.at(9).value().gyro, first.trail.at(9).value().gyro);
    }
  }
}

}  // namespace
}  // namespace ocellus
