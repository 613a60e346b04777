#pragma once

#include <cstdint>

#include "ocellus/vision/scene.hpp"

namespace ocellus::cli {

/// Tells a person, on standard error, what the light and the mirror do during a run.
class EventNotes {
 public:
  void tell_of(const Scene& scene, std::int64_t frame);

 private:
  LightStatus status_ = LightStatus::kKnown;
};

}  // namespace ocellus::cli
