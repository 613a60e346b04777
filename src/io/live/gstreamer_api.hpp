#pragma once

#include <gst/app/gstappsink.h>
#include <gst/gst.h>
#include <gst/video/video.h>

#include <memory>
#include <string>

#include "driver.hpp"

namespace ocellus {

// clang-format off
#define OCELLUS_GSTREAMER_FUNCTIONS(F) \
  F(g_error_free) F(g_free) F(g_object_class_find_property) F(g_object_get_property) \
  F(g_value_get_object) F(g_value_get_string) F(g_value_init) F(g_value_unset) \
  F(gst_app_sink_try_pull_sample) F(gst_app_sink_is_eos) F(gst_bin_iterate_recurse) \
  F(gst_bus_pop_filtered) F(gst_clock_get_time) F(gst_element_get_base_time) \
  F(gst_element_get_bus) F(gst_element_get_clock) F(gst_element_get_factory) \
  F(gst_element_set_state) F(gst_init_check) F(gst_iterator_free) F(gst_iterator_next) \
  F(gst_message_parse_error) F(gst_mini_object_unref) F(gst_object_ref_sink) F(gst_object_unref) \
  F(gst_parse_launch_full) F(gst_sample_get_buffer) F(gst_sample_get_caps) \
  F(gst_sample_get_segment) F(gst_segment_to_running_time) F(gst_util_set_object_arg) \
  F(gst_value_serialize) F(gst_video_frame_map) F(gst_video_frame_unmap) \
  F(gst_video_info_from_caps)
// clang-format on

/// GStreamer is loaded on first use. Linking it would slow every start of the program, and stop it
/// from starting where GStreamer is not installed.
struct Gstreamer {
#define OCELLUS_DECLARE(name) \
  decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  OCELLUS_GSTREAMER_FUNCTIONS(OCELLUS_DECLARE)
#undef OCELLUS_DECLARE
};

/// The controls of a camera's element, which must outlive them. Null if they are not known.
[[nodiscard]] std::unique_ptr<Controls> controls_of(const Gstreamer& gst, GstElement* element);

/// The name that a pipeline knows an element by, such as `v4l2src`.
[[nodiscard]] inline std::string_view kind_of(const Gstreamer& gst, GstElement* element) {
  const auto* const factory = reinterpret_cast<GstObject*>(gst.gst_element_get_factory(element));
  return factory != nullptr ? factory->name : "";
}

}  // namespace ocellus
