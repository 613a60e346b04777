#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "benches.hpp"
#include "ocellus/field/description.hpp"
#include "ocellus/formats/ssl_packets.hpp"
#include "opencv_blobs.hpp"
#include "race.hpp"
#include "support/from_above.hpp"

namespace ocellus::bench {

Result<> bench_overhead() {
  constexpr int kRobots = 22;
  constexpr int kFrames = 4;
  const Field field = preset_field("ssl-b").value();
  const sim::World world = sim::draw_world(field, View::kOverhead, {2448, 2048}, 1);
  const Result<Calibration> calibration = test::calibrate_overhead(world, field, 2, kRobots);
  if (!calibration) return fail(calibration.error());

  // The robots drive back and forth, so that they are tracked and the light is watched as in play.
  sim::Moment moment = test::crowd(world, 100, kRobots);
  std::vector<cv::Mat> bgr(kFrames);
  for (int i = 0; i < kFrames; ++i) {
    ++moment.seed;
    for (Pose& robot : moment.others) robot.position.x += i < kFrames / 2 ? 0.01 : -0.01;
    RgbImage image = sim::render(world, moment).frame;
    cv::cvtColor(cv::Mat(image.height(), image.width(), CV_8UC3, image.row(0)), bgr[i],
                 cv::COLOR_RGB2BGR);
  }
  const std::vector<cv::Mat> frames = encode(std::move(bgr), PixelFormat::kYuyv);

  // One range for the ball and for each marker colour, which leaves the peer no lines to trace.
  std::vector<HsvRange> classes = drawn_overhead().classes;
  classes.resize(field.object_colors().size());
  OpenCvBlobs opencv(classes);
  Vision vision(calibration->profile);
  SslDetectionWriter writer(field);
  std::string_view packet;
  std::uint32_t count = 0;
  const std::vector<double> times =
      race({{[&](int i) { opencv.find(frames[i % kFrames]); }}, {[&](int) {
              ++count;
              const ImageView frame = view_of(frames[count % kFrames]);
              packet = writer.write(*vision.process(frame, count / 60.0).value(), {0, count});
            }}});
  const Result<SslPacket> sent = parse_ssl_packet(packet);
  if (!sent || !sent->detection) return fail("bench", "the overhead frame gave no detection");
  fmt::print(
      "\nOverhead frame of 2448x2048 YUYV, one thread: {:.0f} us to a packet of {} objects; "
      "OpenCV's blobs of {} classes alone take {:.0f} us, or {:.1f} times as long\n",
      times[1], sent->detection->objects.size(), classes.size(), times[0], times[0] / times[1]);
  return {};
}

}  // namespace ocellus::bench
