#include "ocellus/robot/calibrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "geometry_update.hpp"
#include "ocellus/calibrate/color_learning.hpp"
#include "ocellus/robot/cameras.hpp"
#include "ocellus/vision/line_map.hpp"
#include "overhead_update.hpp"
#include "palette_update.hpp"

namespace ocellus {
namespace {

constexpr std::size_t kBlanksNamed = 3;

// A grey picture is often saved with three channels, which JPEG leaves a level or two apart.
bool is_grey(const RgbImage& image) {
  return std::ranges::all_of(image.values(), [](Rgb pixel) {
    return std::abs(pixel.r - pixel.g) <= 2 && std::abs(pixel.b - pixel.g) <= 2;
  });
}

bool is_blank(const RgbImage& image) {
  constexpr int kLeastContrast = 12;
  const auto [darkest, brightest] = std::ranges::minmax(image.values(), {}, &Rgb::g);
  return brightest.g - darkest.g < kLeastContrast;
}

}  // namespace

struct Calibrator::State {
  Field field;
  CalibrationOptions options;
  FrameStore store;
  std::string first_name;
  std::vector<std::string> blank_names;  // Of the first few.
  std::vector<HintedColor> hints;

  [[nodiscard]] Result<> check_size(Size size, const std::string& name) const {
    if (const Size first = store.full_size(); !store.frames().empty() && size != first) {
      return fail("mixed_sizes", "{} is {}x{}, but {} is {}x{}; calibrate on frames of one size",
                  name, size.width, size.height, first_name, first.width, first.height);
    }
    if (!can_learn_from(size)) {
      return fail("frame_too_small",
                  "{} is {}x{}; calibration needs at least {} pixels a side, and one side at most "
                  "8 times the other",
                  name, size.width, size.height, kLeastSide);
    }
    return {};
  }

  Result<> read_hints(const RgbImage& image, const std::string& name) {
    std::vector<HintedColor> read;
    for (const Hint& hint : options.hints) {
      if (hint.frame != store.added()) continue;
      if (!image.size().contains(hint.x, hint.y) || hint.label > field.colors.size()) {
        return fail(
            "bad_hint",
            "the hint at ({}, {}) is outside {}, which is {}x{}, or names no class of the field",
            hint.x, hint.y, name, image.width(), image.height());
      }
      read.push_back({image(hint.x, hint.y), hint.label, hint.frame});
    }
    hints.insert(hints.end(), read.begin(), read.end());
    return {};
  }
};

Calibrator::Calibrator(Field field, CalibrationOptions options)
    : state_(new State{.field = std::move(field), .options = std::move(options)}) {
  state_->store = FrameStore(has_layout(state_->field), state_->field.markers != Markers::kNone);
}
Calibrator::Calibrator(Calibrator&&) noexcept = default;
Calibrator& Calibrator::operator=(Calibrator&&) noexcept = default;
Calibrator::~Calibrator() = default;

Result<> Calibrator::add(const ImageView& frame, std::string name) {
  State& s = *state_;
  if (const Result<> layout = check_layout(frame.format, frame.size, frame.stride); !layout) {
    return fail(layout.error().code, "{}: {}", name, layout.error().message);
  }
  if (Result<> fits = s.check_size(frame.size, name); !fits) return fits;
  const RgbImage image = to_rgb(frame);
  if (is_grey(image)) {
    // A camera that is starting up, or a hand over the lens, need not spoil a whole video.
    if (is_blank(image)) {
      if (s.blank_names.size() < kBlanksNamed) s.blank_names.push_back(std::move(name));
      s.store.skip();
      return {};
    }
    return fail("grey_frame",
                "{} is grey, so no colour can be learned from it; save frames in colour", name);
  }
  if (Result<> read = s.read_hints(image, name); !read) return read;
  if (s.store.frames().empty()) s.first_name = std::move(name);
  s.store.add(image);
  return {};
}

Result<Calibration> Calibrator::finish(const Profile* previous) const {
  const State& s = *state_;
  if (s.store.added() == 0) return fail("no_frames", "there are no frames to calibrate on");
  if (s.store.frames().empty()) {
    return fail("grey_frame",
                "{} is blank grey, and no frame shows more; check the lens and the exposure",
                s.blank_names.front());
  }
  const Profile none;
  const Profile& before = previous != nullptr ? *previous : none;
  const auto [field, overhead] = overhead_facts(s.field, s.options.overhead, before);
  const ColorAdvice advice{s.hints, colors_that_carry_over(before, field)};
  Result<ColorLearning> learning =
      learn_colors(s.store, in_view(field, overhead.part), s.options, advice);
  if (!learning) return fail(learning.error());
  if (learning->view != View::kOverhead && s.options.overhead != OverheadOptions{}) {
    return fail("not_overhead",
                "the options for an overhead camera were given, but the view is {}; leave them "
                "out, or give --view overhead",
                name_of(learning->view));
  }

  Calibration calibration;
  calibration.profile.field = field;
  calibration.profile.camera = {learning->view, s.store.full_size(), learning->hidden};
  calibration.profile.camera.overhead = overhead;
  keep_setup(before, calibration.profile);
  calibration.problems = learning->problems;
  update_geometry(s.store, *learning, s.options, before, calibration);
  update_palettes(s.store, *std::move(learning), s.options, before, calibration);
  if (!s.blank_names.empty()) {
    calibration.problems.push_back(
        {"blank_frames",
         fmt::format("Blank frames were left out, such as {}.", fmt::join(s.blank_names, ", "))});
  }
  for (const StoredFrame& frame : s.store.frames()) calibration.frames_used.push_back(frame.number);
  return calibration;
}

}  // namespace ocellus
