#include <dlfcn.h>

#include <array>

#include "gstreamer_api.hpp"

namespace ocellus {
namespace {

struct CapsFormat {
  GstVideoFormat code;
  PixelFormat pixels;
};

constexpr auto kCapsFormats =
    std::to_array<CapsFormat>({{GST_VIDEO_FORMAT_YUY2, PixelFormat::kYuyv},
                               {GST_VIDEO_FORMAT_UYVY, PixelFormat::kUyvy},
                               {GST_VIDEO_FORMAT_NV12, PixelFormat::kNv12},
                               {GST_VIDEO_FORMAT_I420, PixelFormat::kI420},
                               {GST_VIDEO_FORMAT_RGB, PixelFormat::kRgb},
                               {GST_VIDEO_FORMAT_BGR, PixelFormat::kBgr},
                               {GST_VIDEO_FORMAT_RGBx, PixelFormat::kRgbx},
                               {GST_VIDEO_FORMAT_RGBA, PixelFormat::kRgbx},
                               {GST_VIDEO_FORMAT_BGRx, PixelFormat::kBgrx},
                               {GST_VIDEO_FORMAT_BGRA, PixelFormat::kBgrx}});

/// `videoconvert` passes on untouched what has one of these formats already.
constexpr std::string_view kEnding =
    "videoconvert ! video/x-raw,format={YUY2,UYVY,NV12,I420,RGB,BGR,RGBx,RGBA,BGRx,BGRA} ! appsink";

Result<Gstreamer> load_gstreamer() {
  Gstreamer gst;
  // Each brings GLib and the core with it, and none can be unloaded.
  void* const app = ::dlopen("libgstapp-1.0.so.0", RTLD_NOW);
  void* const video = app != nullptr ? ::dlopen("libgstvideo-1.0.so.0", RTLD_NOW) : nullptr;
  bool whole = video != nullptr;
  const auto find = [&](const char* name) {
    void* const in_app = whole ? ::dlsym(app, name) : nullptr;
    void* const found = in_app != nullptr || !whole ? in_app : ::dlsym(video, name);
    whole = found != nullptr;
    return found;
  };
#define OCELLUS_FIND(name) gst.name = reinterpret_cast<decltype(gst.name)>(find(#name));
  OCELLUS_GSTREAMER_FUNCTIONS(OCELLUS_FIND)
#undef OCELLUS_FIND
  if (whole && gst.gst_init_check(nullptr, nullptr, nullptr) != 0) return gst;
  return fail("bad_camera", "GStreamer does not load; install gstreamer1.0-plugins-base");
}

/// Planes may lie anywhere, each with padding of its own.
void copy_planes(const GstVideoFrame& from, ImageBuffer& to) {
  const ImageView& layout = to.view();
  std::uint8_t* next = to.row(0);
  for (unsigned plane = 0; plane < GST_VIDEO_FRAME_N_PLANES(&from); ++plane) {
    const int rows = layout.size.height / (plane == 0 ? 1 : 2);
    const bool narrow = plane > 0 && layout.format == PixelFormat::kI420;
    const std::ptrdiff_t bytes = layout.stride / (narrow ? 2 : 1);
    const auto* row = static_cast<const std::uint8_t*>(from.data[plane]);
    for (int y = 0; y < rows; ++y, next += bytes) {
      std::memcpy(next, row + std::ptrdiff_t{y} * from.info.stride[plane], bytes);
    }
  }
}

class GstreamerStream final : public Stream {
 public:
  GstreamerStream(const Gstreamer& gst, std::string text) : gst_(gst), text_(std::move(text)) {}
  GstreamerStream(const GstreamerStream&) = delete;
  GstreamerStream& operator=(const GstreamerStream&) = delete;

  ~GstreamerStream() override {
    if (pipeline_ == nullptr) return;
    gst_.gst_element_set_state(pipeline_, GST_STATE_NULL);
    gst_.gst_object_unref(pipeline_);
  }

  Result<> start() {
    const bool has_sink = text_.find("appsink") != std::string::npos;
    const std::string whole = has_sink ? text_ : fmt::format("{} ! {}", text_, kEnding);
    GError* error = nullptr;
    pipeline_ =
        gst_.gst_parse_launch_full(whole.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    if (pipeline_ == nullptr) {
      return fail("bad_camera", "the pipeline is wrong: {}", take_message(error));
    }
    gst_.gst_object_ref_sink(pipeline_);
    if (kind_of(gst_, pipeline_) == "pipeline") find_elements();
    if (sink_ == nullptr) {
      return fail("bad_camera", "the pipeline should lead from a source to an appsink");
    }
    configure("max-buffers", "1");
    configure("drop", "true");
    // A live source sets the pace, and waiting for the clock would only add delay.
    const GstStateChangeReturn paused = gst_.gst_element_set_state(pipeline_, GST_STATE_PAUSED);
    configure("sync", paused == GST_STATE_CHANGE_NO_PREROLL ? "false" : "true");
    if (paused != GST_STATE_CHANGE_FAILURE &&
        gst_.gst_element_set_state(pipeline_, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE) {
      return {};
    }
    return fail(take_error().value_or(Problem{"source_lost", "the pipeline does not start"}));
  }

  Result<bool> grab(Frame& frame, double seconds, FrameCounts& counts) override {
    auto* const sink = reinterpret_cast<GstAppSink*>(sink_);
    GstSample* const sample =
        gst_.gst_app_sink_try_pull_sample(sink, static_cast<GstClockTime>(seconds * GST_SECOND));
    // A source that fails tells the bus first, and then ends its stream.
    const bool ended = sample == nullptr && gst_.gst_app_sink_is_eos(sink) != 0;
    const std::optional<Problem> error = take_error();
    Result<bool> taken = false;
    if (sample != nullptr) {
      taken = take(sample, frame, counts);
      gst_.gst_mini_object_unref(GST_MINI_OBJECT_CAST(sample));
    }
    if (error) return fail(*error);
    if (ended) return fail("source_ended", "the stream has ended");
    return taken;
  }

  [[nodiscard]] SensorSettings mode() const override {
    SensorSettings settings =
        mode_settings("gstreamer", name_of(layout_.format), layout_.size, rate_);
    // Whatever sets a source that is not known here is in the text.
    if (!controls_) settings.values["pipeline"] = text_;
    return settings;
  }

  Controls* controls() override { return controls_.get(); }

 private:
  void configure(const char* property, const char* value) {
    gst_.gst_util_set_object_arg(reinterpret_cast<GObject*>(sink_), property, value);
  }

  void find_elements() {
    GstIterator* const elements = gst_.gst_bin_iterate_recurse(GST_BIN_CAST(pipeline_));
    for (GValue item{}; gst_.gst_iterator_next(elements, &item) == GST_ITERATOR_OK;
         gst_.g_value_unset(&item)) {
      auto* const element = static_cast<GstElement*>(gst_.g_value_get_object(&item));
      if (kind_of(gst_, element) == "appsink") sink_ = element;
      if (!controls_) controls_ = controls_of(gst_, element);
    }
    gst_.gst_iterator_free(elements);
  }

  std::string take_message(GError* error) {
    if (error == nullptr) return "no cause is given";
    std::string message = error->message;
    gst_.g_error_free(error);
    if (message.ends_with('.')) message.pop_back();
    return message;
  }

  /// Empties the bus, where other messages would pile up.
  std::optional<Problem> take_error() {
    GstBus* const bus = gst_.gst_element_get_bus(pipeline_);
    GstMessage* const message = gst_.gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR);
    gst_.gst_object_unref(bus);
    if (message == nullptr) return std::nullopt;
    GError* error = nullptr;
    char* details = nullptr;
    gst_.gst_message_parse_error(message, &error, &details);
    const bool mismatch = details != nullptr && std::strstr(details, "not-negotiated") != nullptr;
    gst_.g_free(details);
    Problem problem{"source_lost",
                    fmt::format("{}: {}", GST_MESSAGE_SRC_NAME(message), take_message(error))};
    if (mismatch) problem = {"bad_camera", "the source cannot give the format that is asked for"};
    gst_.gst_mini_object_unref(GST_MINI_OBJECT_CAST(message));
    return problem;
  }

  /// The pipeline may keep a clock of another kind, so only a frame's age carries over.
  std::optional<double> time_of(GstSample* sample, const GstBuffer& buffer) {
    const GstClockTime running = gst_.gst_segment_to_running_time(
        gst_.gst_sample_get_segment(sample), GST_FORMAT_TIME, buffer.pts);
    GstClock* const clock = gst_.gst_element_get_clock(pipeline_);
    if (clock == nullptr) return std::nullopt;
    const GstClockTimeDiff age = GST_CLOCK_DIFF(gst_.gst_element_get_base_time(pipeline_) + running,
                                                gst_.gst_clock_get_time(clock));
    const double now = camera_clock();
    gst_.gst_object_unref(clock);
    if (!GST_CLOCK_TIME_IS_VALID(running)) return std::nullopt;
    return now - static_cast<double>(age) / GST_SECOND;
  }

  Result<> read_layout(GstSample* sample, GstVideoInfo& info) {
    const bool raw = gst_.gst_video_info_from_caps(&info, gst_.gst_sample_get_caps(sample)) != 0;
    const auto* const format =
        raw ? std::ranges::find(kCapsFormats, info.finfo->format, &CapsFormat::code)
            : kCapsFormats.end();
    if (format == kCapsFormats.end()) {
      return fail("bad_camera", "the appsink gets {}; end the pipeline with '{}'",
                  raw ? info.finfo->name : "no raw video", kEnding);
    }
    const bool full = info.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255;
    layout_ = {.size = {info.width, info.height},
               .stride = packed_stride(format->pixels, info.width),
               .format = format->pixels,
               .range = full ? YuvRange::kFull : YuvRange::kLimited};
    rate_ = info.fps_d > 0 ? 1.0 * info.fps_n / info.fps_d : 0;
    return check_layout(layout_.format, layout_.size, layout_.stride)
        .map_error(
            [](Problem problem) { return Problem{"bad_camera", std::move(problem.message)}; });
  }

  Result<bool> take(GstSample* sample, Frame& frame, FrameCounts& counts) {
    GstVideoInfo info{};
    if (const Result<> known = read_layout(sample, info); !known) return fail(known.error());
    GstBuffer* const buffer = gst_.gst_sample_get_buffer(sample);
    if (GST_BUFFER_OFFSET_IS_VALID(buffer) && buffer->offset_end == buffer->offset + 1) {
      counts.dropped += gaps_.before(static_cast<std::uint32_t>(buffer->offset));
    }
    GstVideoFrame mapped;
    if (GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_CORRUPTED) ||
        gst_.gst_video_frame_map(&mapped, &info, buffer, GST_MAP_READ) == 0) {
      ++counts.damaged;
      return false;
    }
    frame.time = believable(time_of(sample, *buffer));
    reshape(frame.image, layout_);
    copy_planes(mapped, frame.image);
    gst_.gst_video_frame_unmap(&mapped);
    return true;
  }

  const Gstreamer& gst_;
  std::string text_;
  GstElement* pipeline_ = nullptr;
  GstElement* sink_ = nullptr;  // The pipeline owns it.
  std::unique_ptr<Controls> controls_;
  ImageView layout_;
  double rate_ = 0;
  SequenceGaps gaps_;
};

}  // namespace

Result<std::unique_ptr<Stream>> open_gstreamer(const std::string& pipeline) {
  static const Result<Gstreamer> gst = load_gstreamer();
  if (!gst) return fail(gst.error());
  auto stream = std::make_unique<GstreamerStream>(*gst, pipeline);
  if (const Result<> started = stream->start(); !started) return fail(started.error());
  return stream;
}

}  // namespace ocellus
