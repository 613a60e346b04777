#pragma once

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <deque>
#include <filesystem>
#include <map>
#include <sstream>

#include "fake_pixels.hpp"

namespace ocellus::test {

/// One camera of fake_v4l2.cpp, from being plugged in to being unplugged. Calls return an errno.
class FakeWebcam {
 public:
  explicit FakeWebcam(std::string file) : file_(std::move(file)), stamp_(stamp_of(file_)) {
    std::ifstream lines(file_);
    for (std::string key, value; lines >> key >> std::ws && std::getline(lines, value);) {
      facts_[key] = value;
    }
    if (facts_.contains("scene")) scene_ = FakePicture::read_ppm(facts_["scene"]);
    std::istringstream formats(facts_["formats"]);
    for (std::string word; formats >> word;) {
      offers_.push_back(
          {v4l2_fourcc(word[0], word[1], word[2], word[3]), std::stod(word.substr(5))});
    }
    for (const auto& [word, id] : {std::pair{"exposure", V4L2_CID_EXPOSURE_ABSOLUTE},
                                   {"gain", V4L2_CID_GAIN},
                                   {"temperature", V4L2_CID_WHITE_BALANCE_TEMPERATURE}}) {
      if (facts_["without"].find(word) != std::string::npos) controls_.erase(id);
    }
    for (auto& [id, control] : controls_) control.value = control.usual;
  }
  FakeWebcam(const FakeWebcam&) = delete;
  FakeWebcam& operator=(const FakeWebcam&) = delete;
  ~FakeWebcam() { ::close(memory_); }

  [[nodiscard]] int memory() const { return memory_; }
  [[nodiscard]] bool is_plugged_in() const { return !offers_.empty() && stamp_of(file_) == stamp_; }

  [[nodiscard]] short events() {
    if (!is_plugged_in()) return POLLERR | POLLHUP;
    if (!streaming_) return POLLERR;
    advance();
    return done_.empty() ? 0 : POLLIN;
  }

  void release(int descriptor) {
    if (descriptor != owner_) return;
    owner_ = -1;
    streaming_ = false;
    queued_.clear();
    done_.clear();
  }

  int answer(int descriptor, unsigned long request, void* argument) {
    if (!is_plugged_in()) return ENODEV;
    if (streaming_) advance();
    switch (request) {
      case VIDIOC_QUERYCAP:
        return describe(*static_cast<v4l2_capability*>(argument));
      case VIDIOC_ENUM_FMT:
        return list(*static_cast<v4l2_fmtdesc*>(argument));
      case VIDIOC_S_FMT:
        return set_format(*static_cast<v4l2_format*>(argument));
      case VIDIOC_S_PARM:
        return set_rate(static_cast<v4l2_streamparm*>(argument)->parm.capture);
      case VIDIOC_REQBUFS:
        return allocate(descriptor, *static_cast<v4l2_requestbuffers*>(argument));
      case VIDIOC_QUERYBUF:
      case VIDIOC_QBUF:
      case VIDIOC_DQBUF:
        return descriptor == owner_ ? pass(request, *static_cast<v4l2_buffer*>(argument)) : EBUSY;
      case VIDIOC_STREAMON:
        return start();
      case VIDIOC_QUERYCTRL:
        return describe(*static_cast<v4l2_queryctrl*>(argument));
      case VIDIOC_G_EXT_CTRLS:
      case VIDIOC_S_EXT_CTRLS:
        return transfer(request, *static_cast<v4l2_ext_controls*>(argument));
      default:
        return ENOTTY;
    }
  }

 private:
  using Light = std::array<double, 3>;
  struct Offer {
    std::uint32_t code = 0;
    double rate = 0;
  };
  struct Control {
    int least, most, step, usual;
    int value = 0;
  };

  static constexpr unsigned kMostBuffers = 3;
  static constexpr std::size_t kFramesOfDelay = 2;

  static std::filesystem::file_time_type stamp_of(const std::string& file) {
    std::error_code ignored;
    return std::filesystem::last_write_time(file, ignored);
  }

  template <class Clock = std::chrono::steady_clock>
  static double now() {
    return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
  }

  double number(const std::string& key, double usual) {
    return facts_.contains(key) ? std::stod(facts_[key]) : usual;
  }

  int describe(v4l2_capability& about) {
    constexpr std::uint32_t kBoth = V4L2_CAP_STREAMING | V4L2_CAP_EXT_PIX_FORMAT;
    about.capabilities =
        kBoth | V4L2_CAP_DEVICE_CAPS | V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE;
    about.device_caps =
        kBoth | (facts_["node"] == "metadata" ? V4L2_CAP_META_CAPTURE : V4L2_CAP_VIDEO_CAPTURE);
    return 0;
  }

  int list(v4l2_fmtdesc& about) {
    if (about.type != V4L2_BUF_TYPE_VIDEO_CAPTURE || about.index >= offers_.size()) return EINVAL;
    about.pixelformat = offers_[about.index].code;
    return 0;
  }

  int set_format(v4l2_format& format) {
    if (format.type != V4L2_BUF_TYPE_VIDEO_CAPTURE) return EINVAL;
    if (owner_ >= 0 || facts_.contains("busy")) return EBUSY;
    const auto asked = std::ranges::find(offers_, format.fmt.pix.pixelformat, &Offer::code);
    granted_ = asked != offers_.end() ? *asked : offers_.front();
    rate_ = granted_.rate;
    const int row = scene_.width * (granted_.code == V4L2_PIX_FMT_YUYV ? 2 : 1);
    stride_ =
        granted_.code == V4L2_PIX_FMT_MJPEG ? 0 : row + static_cast<int>(number("padding", 0));
    v4l2_pix_format& pixels = format.fmt.pix = {};
    pixels.width = scene_.width;
    pixels.height = scene_.height;
    pixels.pixelformat = granted_.code;
    pixels.field = V4L2_FIELD_NONE;
    pixels.bytesperline = stride_;
    pixels.sizeimage = buffer_length();
    pixels.colorspace = facts_["range"] == "jpeg" ? V4L2_COLORSPACE_JPEG : V4L2_COLORSPACE_SRGB;
    pixels.priv = V4L2_PIX_FMT_PRIV_MAGIC;
    if (facts_["range"] == "full") pixels.quantization = V4L2_QUANTIZATION_FULL_RANGE;
    return 0;
  }

  int set_rate(v4l2_captureparm& timing) {
    v4l2_fract& period = timing.timeperframe;
    rate_ = std::min(granted_.rate, 1.0 * period.denominator / period.numerator);
    timing.capability = V4L2_CAP_TIMEPERFRAME;
    period = {1, static_cast<std::uint32_t>(rate_)};
    return 0;
  }

  [[nodiscard]] unsigned buffer_length() const {
    constexpr unsigned kAnyPage = 1 << 16;
    return (scene_.rgb.size() + std::size_t{2} * stride_ * scene_.height) / kAnyPage * kAnyPage +
           kAnyPage;
  }

  int allocate(int descriptor, v4l2_requestbuffers& request) {
    if (request.memory != V4L2_MEMORY_MMAP) return EINVAL;
    if (owner_ >= 0) return EBUSY;
    owner_ = descriptor;
    buffers_ = request.count = std::min(request.count, kMostBuffers);
    return ::ftruncate(memory_, off_t{buffers_} * buffer_length()) == 0 ? 0 : ENOMEM;
  }

  int pass(unsigned long request, v4l2_buffer& buffer) {
    if (buffer.type != V4L2_BUF_TYPE_VIDEO_CAPTURE || buffer.index >= buffers_) return EINVAL;
    if (request == VIDIOC_QUERYBUF) {
      buffer.length = buffer_length();
      buffer.m.offset = buffer.index * buffer_length();
    } else if (request == VIDIOC_QBUF) {
      if (buffer.memory != V4L2_MEMORY_MMAP || std::ranges::count(queued_, buffer.index) > 0 ||
          std::ranges::count(done_, buffer.index, &v4l2_buffer::index) > 0) {
        return EINVAL;
      }
      queued_.push_back(buffer.index);
    } else {
      if (done_.empty()) return streaming_ ? EAGAIN : EINVAL;
      buffer = done_.front();
      done_.pop_front();
    }
    return 0;
  }

  int start() {
    if (owner_ < 0) return EINVAL;
    streaming_ = true;
    started_at_ = now();
    sequence_ = 0;
    shown_ = {};
    // As some webcams do.
    if (const auto time = controls_.find(V4L2_CID_EXPOSURE_ABSOLUTE); time != controls_.end()) {
      time->second.value = time->second.usual;
    }
    return 0;
  }

  bool is_automatic(std::uint32_t id) {
    if (id == V4L2_CID_EXPOSURE_ABSOLUTE) {
      return controls_[V4L2_CID_EXPOSURE_AUTO].value != V4L2_EXPOSURE_MANUAL;
    }
    return id == V4L2_CID_WHITE_BALANCE_TEMPERATURE &&
           controls_[V4L2_CID_AUTO_WHITE_BALANCE].value != 0;
  }

  int describe(v4l2_queryctrl& about) {
    if (!controls_.contains(about.id)) return EINVAL;
    const Control& control = controls_[about.id];
    about.minimum = control.least;
    about.maximum = control.most;
    about.step = control.step;
    about.default_value = control.usual;
    about.flags = is_automatic(about.id) ? V4L2_CTRL_FLAG_INACTIVE : 0;
    return 0;
  }

  int transfer(unsigned long request, v4l2_ext_controls& list) {
    v4l2_ext_control& given = *list.controls;
    const std::uint32_t id = given.id;
    if (list.count != 1 || !controls_.contains(id)) return EINVAL;
    if (list.which != V4L2_CTRL_WHICH_CUR_VAL && list.which != V4L2_CTRL_ID2WHICH(id))
      return EINVAL;
    Control& control = controls_[id];
    if (request == VIDIOC_G_EXT_CTRLS) {
      given.value = control.value;
      return 0;
    }
    if (is_automatic(id)) return EACCES;
    if (id == V4L2_CID_EXPOSURE_AUTO && facts_.contains("stubborn")) return EINVAL;
    const int value = given.value;
    if (value < control.least || value > control.most ||
        (value - control.least) % control.step != 0) {
      return ERANGE;
    }
    control.value = value;
    return 0;
  }

  /// Left to itself it overexposes, as webcams do over a dark carpet.
  Light light() {
    const auto ratio = [&](std::uint32_t id, double automatic) {
      if (!controls_.contains(id)) return 1.0;
      return is_automatic(id) ? automatic : 1.0 * controls_[id].value / controls_[id].usual;
    };
    const double level =
        number("light", 1) * ratio(V4L2_CID_EXPOSURE_ABSOLUTE, 3) * ratio(V4L2_CID_GAIN, 1);
    const double warmth = ratio(V4L2_CID_WHITE_BALANCE_TEMPERATURE, 0.8);
    return {level * warmth, level, level / warmth};
  }

  /// Takes the frames that are due. One that finds no buffer is dropped.
  void advance() {
    for (const double until = now(); started_at_ + (sequence_ + 1) / rate_ <= until; ++sequence_) {
      on_its_way_.push_back(light());
      if (on_its_way_.size() > kFramesOfDelay + 1) on_its_way_.pop_front();
      if (!queued_.empty() && !strikes("lose")) fill();
    }
  }

  bool strikes(const std::string& fault) {
    const auto period = static_cast<unsigned>(number(fault, 0));
    return period > 0 && sequence_ % period == period - 1;
  }

  void fill() {
    if (shown_ != on_its_way_.front()) {
      shown_ = on_its_way_.front();
      const FakePicture picture = scene_.exposed(shown_);
      bytes_ = stride_ == 0 ? picture.mjpeg()
                            : picture.yuv(granted_.code, stride_, !facts_["range"].empty());
    }
    std::string bytes = bytes_;
    if (strikes("filler")) bytes.insert(bytes.find("\xff\xda"), 3, '\x01').append(100, '\0');
    if (strikes("short")) bytes.resize(bytes.size() * 3 / 4);
    if (strikes("flagged")) std::ranges::fill(bytes, 0);

    const bool monotonic = facts_["clock"] != "unknown";
    const double time =
        monotonic ? started_at_ + sequence_ / rate_ : now<std::chrono::system_clock>();
    v4l2_buffer buffer{.index = queued_.front(), .type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    buffer.bytesused =
        ::pwrite(memory_, bytes.data(), bytes.size(), off_t{buffer.index} * buffer_length());
    buffer.flags = (monotonic ? V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC : 0) |
                   (strikes("flagged") ? V4L2_BUF_FLAG_ERROR : 0);
    buffer.timestamp = {static_cast<time_t>(time),
                        static_cast<suseconds_t>(1e6 * std::fmod(time, 1))};
    buffer.sequence = sequence_;
    queued_.pop_front();
    done_.push_back(buffer);
  }

  std::string file_;
  std::filesystem::file_time_type stamp_;
  std::map<std::string, std::string> facts_;
  FakePicture scene_;
  std::vector<Offer> offers_;
  std::map<std::uint32_t, Control> controls_{
      {V4L2_CID_EXPOSURE_AUTO, {0, 3, 1, V4L2_EXPOSURE_APERTURE_PRIORITY}},
      {V4L2_CID_EXPOSURE_ABSOLUTE, {1, 5000, 1, 30}},
      {V4L2_CID_GAIN, {16, 256, 1, 16}},
      {V4L2_CID_AUTO_WHITE_BALANCE, {0, 1, 1, 1}},
      {V4L2_CID_WHITE_BALANCE_TEMPERATURE, {2800, 6500, 10, 4000}},
      {V4L2_CID_FOCUS_AUTO, {0, 1, 1, 1}},
      {V4L2_CID_SATURATION, {0, 255, 1, 128}}};

  Offer granted_;
  double rate_ = 0;
  int stride_ = 0;
  int memory_ = ::memfd_create("frames", MFD_CLOEXEC);
  int owner_ = -1;
  unsigned buffers_ = 0;
  std::deque<unsigned> queued_;
  std::deque<v4l2_buffer> done_;
  bool streaming_ = false;
  double started_at_ = 0;
  unsigned sequence_ = 0;
  std::deque<Light> on_its_way_;
  Light shown_{};
  std::string bytes_;
};

}  // namespace ocellus::test
