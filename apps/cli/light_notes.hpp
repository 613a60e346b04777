#pragma once

#include <cstdint>

#include "ocellus/vision/scene.hpp"

namespace ocellus::cli {

/// Tells a person, on standard error, what the light does during a run.
class LightNotes {
 public:
  void tell_of(const Scene& scene, std::int64_t frame);

 private:
  LightStatus status_ = LightStatus::kKnown;
};

}  // namespace ocellus::cli
