#include "scenes.hpp"

#include <algorithm>
#include <array>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace ocellus::bench {
namespace {

constexpr int kFrames = 8;
constexpr double kNoiseSigma = 4;

/// Orange, yellow, blue, pink, green and white.
std::vector<HsvRange> six_classes(bool floor_is_a_class) {
  return {{{0, 100, 100}, {19, 255, 255}},
          {{20, 100, 100}, {35, 255, 255}},
          {{100, 100, 50}, {130, 255, 255}},
          {{140, 50, 100}, {175, 255, 255}},
          {{36, 51, floor_is_a_class ? 30.0 : 170.0}, {85, 255, 255}},
          {{0, 0, 170}, {179, 50, 255}}};
}

void draw_robot(cv::Mat& image, cv::Point2d centre, const cv::Scalar& team, cv::RNG& random) {
  const cv::Scalar pink(200, 60, 230);
  const cv::Scalar green(70, 230, 80);
  cv::circle(image, centre, 36, {25, 25, 25}, cv::FILLED, cv::LINE_AA);
  cv::circle(image, centre, 10, team, cv::FILLED, cv::LINE_AA);
  const double heading = random.uniform(0.0, 2 * CV_PI);
  for (const double angle : {1.0, 2.57, -2.57, -1.0}) {
    const cv::Point2d offset(std::cos(heading + angle), std::sin(heading + angle));
    cv::circle(image, centre + 26 * offset, 8, random.uniform(0, 2) == 0 ? pink : green, cv::FILLED,
               cv::LINE_AA);
  }
}

cv::Mat to_yuyv(const cv::Mat& bgr) {
  // clang-format off
  const cv::Matx34f yuv_from_bgr( 0.0979,  0.5041,  0.2568,  16,
                                  0.4392, -0.2910, -0.1482, 128,
                                 -0.0714, -0.3678,  0.4392, 128);
  // clang-format on
  cv::Mat yuv;
  cv::transform(bgr, yuv, yuv_from_bgr);
  cv::Mat yuyv(bgr.size(), CV_8UC2);
  const std::uint8_t* in = yuv.data;
  for (std::uint8_t* out = yuyv.data; out != yuyv.dataend; in += 6, out += 4) {
    out[0] = in[0];
    out[1] = (in[1] + in[4] + 1) / 2;
    out[2] = in[3];
    out[3] = (in[2] + in[5] + 1) / 2;
  }
  return yuyv;
}

}  // namespace

Picture drawn_overhead() {
  const cv::Scalar white(235, 235, 235);
  cv::Mat image(2048, 2448, CV_8UC3, cv::Scalar(60, 110, 50));
  for (const cv::Rect box : {cv::Rect(120, 200, 1104, 1648), cv::Rect(1224, 200, 1104, 1648),
                             cv::Rect(120, 724, 300, 600), cv::Rect(2028, 724, 300, 600)}) {
    cv::rectangle(image, box, white, 5);
  }
  cv::circle(image, {1224, 1024}, 200, white, 5, cv::LINE_AA);

  cv::RNG random(1);
  const std::array<cv::Scalar, 2> teams = {cv::Scalar(220, 90, 30), cv::Scalar(40, 220, 230)};
  for (int i = 0; i < 22; ++i) {
    const double x = random.uniform(180.0, 2270.0);
    draw_robot(image, {x, random.uniform(260.0, 1790.0)}, teams[i % 2], random);
  }
  cv::circle(image, {1500, 900}, 9, {20, 110, 245}, cv::FILLED, cv::LINE_AA);
  return {"overhead", image, six_classes(false)};
}

Picture photo(const std::string& name, const std::string& path, bool floor_is_a_class) {
  return {name, cv::imread(path), six_classes(floor_is_a_class)};
}

Picture pure_noise() { return {"noise", {}, six_classes(true)}; }

ColorTable table_of(const std::vector<HsvRange>& classes) {
  cv::Mat colors(1, ColorTable::kCells, CV_8UC3);
  for (int cell = 0; cell < colors.cols; ++cell) colors.at<Rgb>(cell) = ColorTable::color_of(cell);
  cv::cvtColor(colors, colors, cv::COLOR_RGB2HSV);

  ColorTable table;
  cv::Mat labels(colors.size(), CV_8U, table.cells().data());
  cv::Mat inside;
  for (int label = 0; const auto& [low, high] : classes) {
    cv::inRange(colors, low, high, inside);
    labels.setTo(++label, inside);
  }
  return table;
}

std::vector<cv::Mat> film(const Picture& picture, Size size) {
  cv::RNG random(2);
  std::vector<cv::Mat> frames(kFrames);
  if (picture.bgr.empty()) {
    for (cv::Mat& frame : frames) {
      frame.create(size.height, size.width, CV_8UC3);
      random.fill(frame, cv::RNG::UNIFORM, 0, 256);
    }
    return frames;
  }

  cv::Mat clean;
  cv::resize(picture.bgr, clean, {size.width, size.height}, 0, 0,
             size.width < picture.bgr.cols ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::Mat noise(clean.size(), CV_16SC3);
  for (cv::Mat& frame : frames) {
    random.fill(noise, cv::RNG::NORMAL, 0, kNoiseSigma);
    cv::add(clean, noise, frame, cv::noArray(), CV_8U);
  }
  return frames;
}

std::vector<cv::Mat> encode(std::vector<cv::Mat> bgr, PixelFormat format) {
  if (format == PixelFormat::kYuyv) std::ranges::transform(bgr, bgr.begin(), to_yuyv);
  return bgr;
}

ImageView view_of(const cv::Mat& frame) {
  return {frame.data,
          {frame.cols, frame.rows},
          static_cast<std::ptrdiff_t>(frame.step),
          frame.channels() == 2 ? PixelFormat::kYuyv : PixelFormat::kBgr};
}

}  // namespace ocellus::bench
