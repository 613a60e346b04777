// A GStreamer element with the name and the exposure properties of libcamera's, written from its
// src/gstreamer/gstlibcamera-controls.cpp.in and control_ids_core.yaml. As there, a value counts
// only in manual mode, and a property reads back what the sensor used for the last frame.
// Its RGB frames show the PPM picture $FAKE_SCENE, which is right at 2 ms and a gain of 1.

#include <gst/base/gstpushsrc.h>

#include <mutex>

#include "fake_pixels.hpp"

namespace {

using ocellus::test::FakePicture;

constexpr int kRate = 200;
constexpr int kMicrosecondsPerRow = 19;

enum Property { kTime = 1, kTimeMode, kGain, kGainMode, kAwb, kBalance };

struct Sensor {
  std::mutex mutex;
  FakePicture scene = FakePicture::read_ppm(std::getenv("FAKE_SCENE"));
  std::array<double, kBalance + 2> given{0, 0, 0, 0, 0, 1};

  [[nodiscard]] int time() const {
    const int wanted = given[kTimeMode] == 1 ? static_cast<int>(given[kTime]) : 4900;
    return std::max(wanted / kMicrosecondsPerRow, 1) * kMicrosecondsPerRow;
  }
  [[nodiscard]] double gain() const { return given[kGainMode] == 1 ? given[kGain] : 2; }
  [[nodiscard]] double balance(int side) const {
    return given[kAwb] == 0 ? given[kBalance + side] : 2;
  }
};

Sensor& sensor() {
  static Sensor instance;
  return instance;
}

void set_property(GObject* /*self*/, guint id, const GValue* value, GParamSpec* /*about*/) {
  const std::scoped_lock lock(sensor().mutex);
  auto& given = sensor().given;
  if (id == kTime) given[id] = g_value_get_int(value);
  if (id == kTimeMode || id == kGainMode) given[id] = g_value_get_enum(value);
  if (id == kGain) given[id] = g_value_get_float(value);
  if (id == kAwb) given[id] = g_value_get_boolean(value);
  if (id != kBalance || gst_value_array_get_size(value) != 2) return;
  for (const guint side : {0, 1}) {
    given[id + side] = g_value_get_float(gst_value_array_get_value(value, side));
  }
}

void get_property(GObject* /*self*/, guint id, GValue* value, GParamSpec* /*about*/) {
  const std::scoped_lock lock(sensor().mutex);
  if (id == kTime) g_value_set_int(value, sensor().time());
  if (id == kGain) g_value_set_float(value, static_cast<float>(sensor().gain()));
  for (int side = 0; side < 2 && id == kBalance; ++side) {
    GValue item{};
    g_value_set_float(g_value_init(&item, G_TYPE_FLOAT),
                      static_cast<float>(sensor().balance(side)));
    gst_value_array_append_and_take_value(value, &item);
  }
}

GstFlowReturn create(GstPushSrc* /*self*/, GstBuffer** buffer) {
  g_usleep(G_USEC_PER_SEC / kRate);
  const std::scoped_lock lock(sensor().mutex);
  const Sensor& s = sensor();
  const double level = s.time() / 2000.0 * s.gain();
  const FakePicture picture =
      s.scene.exposed({level * s.balance(0) / 2, level, level * s.balance(1) / 2});
  *buffer = gst_buffer_new_memdup(picture.rgb.data(), picture.rgb.size());
  return GST_FLOW_OK;
}

void init_class(gpointer type, gpointer /*data*/) {
  static constexpr std::array<GEnumValue, 3> kModes{{{0, "Auto", "auto"}, {1, "Manual", "manual"}}};
  const GType mode = g_enum_register_static("FakeMode", kModes.data());
  constexpr GParamFlags kBoth = G_PARAM_READWRITE;
  const auto real = [](const char* name) {
    return g_param_spec_float(name, "", "", -G_MAXFLOAT, G_MAXFLOAT, 0, kBoth);
  };
  auto* const object = static_cast<GObjectClass*>(type);
  object->set_property = set_property;
  object->get_property = get_property;
  guint id = kTime;
  for (GParamSpec* property :
       {g_param_spec_int("exposure-time", "", "", G_MININT, G_MAXINT, 0, kBoth),
        g_param_spec_enum("exposure-time-mode", "", "", mode, 0, kBoth), real("analogue-gain"),
        g_param_spec_enum("analogue-gain-mode", "", "", mode, 0, kBoth),
        g_param_spec_boolean("awb-enable", "", "", FALSE, kBoth),
        gst_param_spec_array("colour-gains", "", "", real("colour-gains-value"), kBoth)}) {
    g_object_class_install_property(object, id++, property);
  }

  auto* const element = static_cast<GstElementClass*>(type);
  gst_element_class_set_static_metadata(element, "Fake camera", "Source/Video", "For tests",
                                        "Ocellus");
  GstCaps* const caps = gst_caps_from_string("video/x-raw,format=RGB,framerate=200/1");
  gst_element_class_add_pad_template(
      element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_caps_unref(caps);
  static_cast<GstPushSrcClass*>(type)->create = create;
}

void init_instance(GTypeInstance* self, gpointer /*type*/) {
  auto* const source = reinterpret_cast<GstBaseSrc*>(self);
  gst_base_src_set_live(source, TRUE);
  gst_base_src_set_format(source, GST_FORMAT_TIME);
  gst_base_src_set_do_timestamp(source, TRUE);
}

gboolean register_element(GstPlugin* plugin) {
  const GType type =
      g_type_register_static_simple(GST_TYPE_PUSH_SRC, "FakeLibcameraSrc", sizeof(GstPushSrcClass),
                                    init_class, sizeof(GstPushSrc), init_instance, GTypeFlags{});
  return gst_element_register(plugin, "libcamerasrc", GST_RANK_NONE, type);
}

}  // namespace

#define PACKAGE "ocellus"
GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, fakecamera, "For tests", register_element,
                  "1", "MIT/X11", PACKAGE, PACKAGE)
