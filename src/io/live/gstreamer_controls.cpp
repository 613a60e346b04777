#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "gstreamer_api.hpp"

namespace ocellus {
namespace {

/// An element's properties, as the text that a pipeline would give them.
class Properties {
 public:
  Properties(const Gstreamer& gst, GstElement* element)
      : gst_(gst), object_(reinterpret_cast<GObject*>(element)) {}

  [[nodiscard]] std::optional<std::string> get(const char* name) const {
    const GParamSpec* const about =
        gst_.g_object_class_find_property(G_OBJECT_GET_CLASS(object_), name);
    if (about == nullptr) return std::nullopt;
    GValue value{};
    gst_.g_value_init(&value, about->value_type);
    gst_.g_object_get_property(object_, name, &value);
    const std::unique_ptr<char, decltype(&g_free)> serial(gst_.gst_value_serialize(&value),
                                                          gst_.g_free);
    const char* const plain =
        about->value_type == G_TYPE_STRING ? gst_.g_value_get_string(&value) : serial.get();
    std::string text = plain != nullptr ? plain : "";
    gst_.g_value_unset(&value);
    return text;
  }

  /// A property that the element lacks is ignored.
  void put(const char* name, const std::string& text) const {
    gst_.gst_util_set_object_arg(object_, name, text.c_str());
  }

 private:
  const Gstreamer& gst_;
  GObject* object_;
};

/// Those of `12`, or of `< (float)1.5, (float)2 >`.
std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const char* at = text.begin(); at != text.end(); ++at) {
    double number = 0;
    const auto [end, error] = std::from_chars(at, text.end(), number);
    if (error != std::errc()) continue;
    numbers.push_back(number);
    at = end - 1;
  }
  return numbers;
}

/// From libcamera 0.4 on, its element has a property for each control. Once frames are coming, they
/// read back what the sensor really used. It states no limits, so usual ones are assumed.
class LibcameraControls final : public Controls {
 public:
  explicit LibcameraControls(const Properties& properties) : properties_(properties) {}

  Dials dials(double period) override {
    constexpr double kShortest = 1e-4;
    // The camera's own white balance knows its sensor, and is only trimmed.
    balance_ = numbers_in(properties_.get(kBalance).value_or(""));
    return {kShortest, std::max(period, kShortest), true,
            balance_.size() == 2 ? std::optional(0.5) : std::nullopt};
  }

  void set(const Exposure& exposure, double /*period*/) override {
    constexpr double kMostGain = 16;
    SensorSettings settings;
    settings.values[kTime] = 1e6 * exposure.time;
    settings.values[kGain] = std::pow(kMostGain, exposure.gain);
    if (balance_.size() == 2) {
      const double ratio = std::exp2(exposure.warmth - 0.5);
      settings.values[kBalance] = std::vector{balance_[0] * ratio, balance_[1] / ratio};
    }
    write(settings);
  }

  std::vector<std::string> lock() override {
    SensorSettings settings;
    read(settings);
    write(settings);
    return {};
  }

  /// Controls ride on a request at the back of the queue, and the sensor lags behind that.
  [[nodiscard]] int delay() const override { return 9; }

  void read(SensorSettings& settings) override {
    for (const char* name : {kTime, kGain, kBalance}) {
      const std::vector<double> numbers = numbers_in(properties_.get(name).value_or(""));
      if (numbers.size() == 1) settings.values[name] = numbers.front();
      if (numbers.size() == 2) settings.values[name] = numbers;
    }
  }

  void write(const SensorSettings& settings) override {
    // The modes, of which 1 is manual, came with libcamera 0.5.
    if (const auto* time = find_setting<double>(settings, kTime)) {
      properties_.put("exposure-time-mode", "1");
      properties_.put(kTime, fmt::format("{:.0f}", *time));
    }
    if (const auto* gain = find_setting<double>(settings, kGain)) {
      properties_.put("analogue-gain-mode", "1");
      properties_.put(kGain, fmt::format("{}", *gain));
    }
    if (const auto* gains = find_setting<std::vector<double>>(settings, kBalance)) {
      properties_.put("awb-enable", "false");
      properties_.put(kBalance, fmt::format("<{:f}>", fmt::join(*gains, ",")));
    }
  }

  static constexpr const char* kTime = "exposure-time";  // Microseconds.
  static constexpr const char* kGain = "analogue-gain";
  static constexpr const char* kBalance = "colour-gains";

 private:
  Properties properties_;
  std::vector<double> balance_;
};

}  // namespace

std::unique_ptr<Controls> controls_of(const Gstreamer& gst, GstElement* element) {
  const Properties properties(gst, element);
  const std::string_view kind = kind_of(gst, element);
  if (kind == "v4l2src") return open_v4l2_controls(properties.get("device").value_or(""));
  if (kind == "libcamerasrc" && properties.get(LibcameraControls::kTime)) {
    return std::make_unique<LibcameraControls>(properties);
  }
  return nullptr;
}

}  // namespace ocellus
