#include <array>
#include <cmath>

#include "driver.hpp"
#include "v4l2_device.hpp"

namespace ocellus {
namespace {

struct Named {
  std::uint32_t id;
  const char* name;
  std::optional<int> manual;  ///< Of a switch: the value at which the camera leaves things alone.
};

/// All that changes colours or geometry, named as v4l2-ctl does. Switches come
/// first, since a driver refuses or ignores a value while it is in charge of it.
constexpr auto kControls = std::to_array<Named>({
    {V4L2_CID_EXPOSURE_AUTO, "auto_exposure", V4L2_EXPOSURE_MANUAL},
    {V4L2_CID_EXPOSURE_AUTO_PRIORITY, "exposure_dynamic_framerate", 0},
    {V4L2_CID_AUTOGAIN, "gain_automatic", 0},
    {V4L2_CID_AUTO_WHITE_BALANCE, "white_balance_automatic", 0},
    {V4L2_CID_HUE_AUTO, "hue_automatic", 0},
    {V4L2_CID_AUTOBRIGHTNESS, "brightness_automatic", 0},
    {V4L2_CID_FOCUS_AUTO, "focus_automatic_continuous", 0},
    {V4L2_CID_POWER_LINE_FREQUENCY, "power_line_frequency"},
    {V4L2_CID_BACKLIGHT_COMPENSATION, "backlight_compensation"},
    {V4L2_CID_EXPOSURE_ABSOLUTE, "exposure_time_absolute"},
    {V4L2_CID_EXPOSURE, "exposure"},
    {V4L2_CID_GAIN, "gain"},
    {V4L2_CID_ANALOGUE_GAIN, "analogue_gain"},
    {V4L2_CID_DIGITAL_GAIN, "digital_gain"},
    {V4L2_CID_WHITE_BALANCE_TEMPERATURE, "white_balance_temperature"},
    {V4L2_CID_RED_BALANCE, "red_balance"},
    {V4L2_CID_BLUE_BALANCE, "blue_balance"},
    {V4L2_CID_BRIGHTNESS, "brightness"},
    {V4L2_CID_CONTRAST, "contrast"},
    {V4L2_CID_SATURATION, "saturation"},
    {V4L2_CID_HUE, "hue"},
    {V4L2_CID_GAMMA, "gamma"},
    {V4L2_CID_SHARPNESS, "sharpness"},
    {V4L2_CID_HFLIP, "horizontal_flip"},
    {V4L2_CID_VFLIP, "vertical_flip"},
    {V4L2_CID_FOCUS_ABSOLUTE, "focus_absolute"},
    {V4L2_CID_ZOOM_ABSOLUTE, "zoom_absolute"},
    {V4L2_CID_PAN_ABSOLUTE, "pan_absolute"},
    {V4L2_CID_TILT_ABSOLUTE, "tilt_absolute"},
});

/// Of `V4L2_CID_EXPOSURE_ABSOLUTE`, in seconds.
constexpr double kExposureUnit = 1e-4;

class V4l2Controls final : public Controls {
 public:
  explicit V4l2Controls(V4l2Device device) : device_(std::move(device)) {}

  Dials dials(double period) override {
    Dials dials{.gain = gain().has_value()};
    if (const auto time = exposure_time()) {
      const double unit = time_unit(*time, period);
      dials.shortest = std::max(time->minimum, 1) * unit;
      dials.longest = std::max(dials.shortest, std::min(time->maximum * unit, period));
    }
    if (const auto kelvin = query(V4L2_CID_WHITE_BALANCE_TEMPERATURE)) {
      dials.warmth = (1.0 * kelvin->default_value - kelvin->minimum) /
                     std::max(1.0, 1.0 * kelvin->maximum - kelvin->minimum);
    } else if (query(V4L2_CID_RED_BALANCE) && query(V4L2_CID_BLUE_BALANCE)) {
      dials.warmth = 0.5;
    }
    return dials;
  }

  void set(const Exposure& exposure, double period) override {
    for (const Named& control : kControls) {
      // The focus needs a good picture to settle on, so it is held last.
      if (control.manual && control.id != V4L2_CID_FOCUS_AUTO) put(control.id, *control.manual);
    }
    if (const auto time = exposure_time()) put(time->id, exposure.time / time_unit(*time, period));
    if (const auto dial = gain()) turn(*dial, exposure.gain);
    if (const auto kelvin = query(V4L2_CID_WHITE_BALANCE_TEMPERATURE)) {
      return turn(*kelvin, exposure.warmth);
    }
    const double ratio = std::exp2(2 * exposure.warmth - 1);
    if (const auto red = query(V4L2_CID_RED_BALANCE)) put(red->id, red->default_value * ratio);
    if (const auto blue = query(V4L2_CID_BLUE_BALANCE)) put(blue->id, blue->default_value / ratio);
  }

  std::vector<std::string> lock() override {
    SensorSettings held;
    for (const Named& control : kControls) {
      const std::optional<int> value = get(control.id);
      if (value) held.values[control.name] = 1.0 * control.manual.value_or(*value);
    }
    write(held);
    std::vector<std::string> automatic;
    for (const Named& control : kControls) {
      if (control.manual && get(control.id).value_or(*control.manual) != *control.manual) {
        automatic.emplace_back(control.name);
      }
    }
    return automatic;
  }

  [[nodiscard]] int delay() const override { return 5; }

  void read(SensorSettings& settings) override {
    for (const Named& control : kControls) {
      const std::optional<v4l2_queryctrl> about = query(control.id);
      if (!about || (about->flags & V4L2_CTRL_FLAG_INACTIVE) != 0) continue;
      if (const std::optional<int> value = get(control.id)) {
        settings.values[control.name] = 1.0 * *value;
      }
    }
  }

  void write(const SensorSettings& settings) override {
    for (const Named& control : kControls) {
      if (const auto* value = find_setting<double>(settings, control.name)) put(control.id, *value);
    }
  }

 private:
  /// Nothing for a control that is missing, or cannot be set.
  [[nodiscard]] std::optional<v4l2_queryctrl> query(std::uint32_t id) const {
    v4l2_queryctrl about{.id = id};
    constexpr std::uint32_t kUseless = V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_READ_ONLY;
    if (!device_.ask(VIDIOC_QUERYCTRL, about) || (about.flags & kUseless) != 0) return std::nullopt;
    return about;
  }

  [[nodiscard]] std::optional<v4l2_queryctrl> exposure_time() const {
    const auto absolute = query(V4L2_CID_EXPOSURE_ABSOLUTE);
    return absolute ? absolute : query(V4L2_CID_EXPOSURE);
  }

  [[nodiscard]] std::optional<v4l2_queryctrl> gain() const {
    const auto plain = query(V4L2_CID_GAIN);
    return plain ? plain : query(V4L2_CID_ANALOGUE_GAIN);
  }

  /// `V4L2_CID_EXPOSURE` has no stated unit. Sensors count rows, up to about a whole frame.
  static double time_unit(const v4l2_queryctrl& time, double period) {
    return time.id == V4L2_CID_EXPOSURE ? period / std::max(time.maximum, 1) : kExposureUnit;
  }

  /// The plain calls are promised only for the class of user controls.
  bool transfer(unsigned long request, v4l2_ext_control& control) const {
    v4l2_ext_controls list{};
    list.which = V4L2_CTRL_ID2WHICH(control.id);
    list.count = 1;
    list.controls = &control;
    return device_.ask(request, list);
  }

  [[nodiscard]] std::optional<int> get(std::uint32_t id) const {
    v4l2_ext_control control{.id = id};
    if (!transfer(VIDIOC_G_EXT_CTRLS, control)) return std::nullopt;
    return int{control.value};
  }

  /// Takes the nearest value that the control has, as a driver may refuse any other.
  void put(std::uint32_t id, double value) const {
    const std::optional<v4l2_queryctrl> about = query(id);
    if (!about) return;
    const double step = std::max(about->step, 1);
    const double most = std::floor((1.0 * about->maximum - about->minimum) / step);
    const double steps = std::max(0.0, std::min(std::round((value - about->minimum) / step), most));
    v4l2_ext_control control{.id = id};
    control.value = static_cast<std::int32_t>(about->minimum + steps * step);
    transfer(VIDIOC_S_EXT_CTRLS, control);
  }

  void turn(const v4l2_queryctrl& dial, double share) const {
    put(dial.id, std::lerp(1.0 * dial.minimum, 1.0 * dial.maximum, share));
  }

  V4l2Device device_;
};

}  // namespace

std::unique_ptr<Controls> open_v4l2_controls(const std::string& path) {
  V4l2Device device(path);
  return device.is_open() ? std::make_unique<V4l2Controls>(std::move(device)) : nullptr;
}

}  // namespace ocellus
