#include "navigator.hpp"

#include <utility>

namespace ocellus::tour {

Navigator::Navigator(const Field& field, const Camera& camera, const Mask& hidden, View view,
                     double error_px, const PoseBelief& start)
    : field_(field),
      hidden_(hidden),
      view_(view),
      error_px_(error_px),
      scenery_(field, camera),
      fitter_(scenery_, error_px),
      search_(scenery_, fitter_),
      filter_(start, {}) {
  if (field.lines && has_layout(field)) lines_.emplace(*field.lines, camera);
}

void Navigator::use(const Palette& palette) {
  palette_ = &palette;
  known_ = colors_of(palette);
  if (!lines_ || !field_.lines) return;
  lines_->scanner.reset();
  if (known_[field_.floor.color] && known_[field_.lines->color]) {
    lines_->scanner.emplace(palette, field_.floor.color, field_.lines->color, hidden_);
  }
}

Fix Navigator::locate(const ImageView& frame, double time, const Motion& motion) {
  if (const std::optional<double> before = std::exchange(last_time_, time)) {
    filter_.predict(motion, time - *before);
  } else {
    filter_ = PoseFilter(filter_.belief(), motion);
  }
  lean_ = usual_lean_;
  bool fits = false;
  if (known_.any()) {
    const auto label_at = [&](int x, int y) {
      return hidden_(x, y) != 0 ? kUnknown : palette_->table[rgb_at(frame, x, y)];
    };
    const LabelledFrame labelled{frame, hidden_, known_, label_at};
    fits = fit_edges(labelled);
    if (lines_ && fit_lines(*lines_, labelled)) fits = true;
    if (fits) refuted_ = 0;
  }
  return {filter_.pose(), lean_, filter_.position_error(), filter_.heading_error(), fits};
}

bool Navigator::fit_edges(const LabelledFrame& frame) {
  constexpr int kLeastProbes = 5;
  constexpr double kLeastSupport = 0.55;
  constexpr int kMostRefuted = 6;
  const EdgeFit fit = fitter_.fit(frame, filter_.belief(), usual_lean_);
  if (fit.probes < kLeastProbes) return false;
  if (fit.support < kLeastSupport) {
    // Either a colour or the pose is wrong. If it is the pose, looking further will mend it.
    if (++refuted_ > 1) filter_.doubt(0.02, 0.01);
    return refuted_ % kMostRefuted == 0 && find_again(frame);
  }
  filter_.correct(fit);
  lean_ = fit.lean;
  if (fit.witnesses.any()) usual_lean_ = usual_lean_ + 0.1 * (fit.lean - usual_lean_);
  return true;
}

bool Navigator::find_again(const LabelledFrame& frame) {
  constexpr double kFarthestAstray = 0.6;  // Radians. Even wheels alone keep a heading better.
  const std::span<const EdgeFit> found = search_.find(frame, usual_lean_);
  if (found.size() != 1 ||
      std::abs(wrapped(found.front().pose.heading - pose().heading)) > kFarthestAstray) {
    return false;
  }
  filter_.doubt(10, 1);
  filter_.correct(found.front());
  return true;
}

bool Navigator::fit_lines(ByLines& with, const LabelledFrame& frame) {
  constexpr int kTracks = 24;
  constexpr std::size_t kLeastMarks = 10;
  constexpr double kLeastSupport = 0.5;
  if (!with.scanner || !field_.lines) return false;
  const Size size = frame.image.size;
  const int step = FloorOutline::step_for(size);
  with.grid.reset({size.width / step, size.height / step});
  for (int y = 0; y < with.grid.height(); ++y) {
    for (int x = 0; x < with.grid.width(); ++x) {
      with.grid(x, y) = frame.label_at(x * step + step / 2, y * step + step / 2);
    }
  }
  with.outline.trace(with.grid, size, view_, field_.floor.color, field_.lines->color);
  with.floor.mark(with.scanner->scan(frame.image, with.outline, kTracks), field_.lines->width,
                  with.marks);
  if (with.marks.size() < kLeastMarks) return false;
  const PoseFit fit = with.fitter.fit(with.marks, filter_.belief(), {20 * error_px_, error_px_});
  if (fit.support < kLeastSupport) return false;
  filter_.correct(fit);
  return true;
}

}  // namespace ocellus::tour
