#include "event_notes.hpp"

#include <fmt/format.h>

#include <utility>

#include "console.hpp"

namespace ocellus::cli {
namespace {

std::string text_of(std::string_view event, const LightState& light) {
  if (event == "light_changed") return "the light changed";
  if (event == "light_relearned") return "the colours were learned again";
  if (event == "camera_moved") return "the mirror has been knocked";
  if (event == "camera_refitted") return "the mirror was refitted; --save keeps that";
  if (event == "light_switched") {
    return fmt::format("the light changed to one that is known, number {}", light.palette);
  }
  if (event != "flicker" || !light.flicker) return std::string(event);
  return fmt::format(
      "the lamps flicker by {:.0f}%; set the exposure time to {:.2f} ms, or a multiple",
      100 * light.flicker->depth, 1000 * light.flicker->exposure);
}

}  // namespace

void EventNotes::tell_of(const Scene& scene, std::int64_t frame) {
  for (const std::string_view event : scene.events) {
    tell("note", fmt::format("frame {}: {}", frame, text_of(event, scene.light)));
  }
  const LightStatus before = std::exchange(status_, scene.light.status);
  if (status_ == LightStatus::kFailed && before != status_) {
    tell("warning", fmt::format("frame {}: the colours could not be learned in this light; check "
                                "the lens, or run 'ocellus calibrate --colors-only' on new frames",
                                frame));
  }
}

}  // namespace ocellus::cli
