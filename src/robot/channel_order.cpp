#include "ocellus/robot/channel_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "ocellus/core/pixel_rows.hpp"

namespace ocellus {
namespace {

bool is_yuv(PixelFormat format) {
  using enum PixelFormat;
  return format == kYuyv || format == kUyvy || format == kNv12 || format == kI420;
}

Rgb swap_red_and_blue(Rgb color) { return {color.b, color.g, color.r}; }

Rgb swap_u_and_v(Rgb color) {
  const auto byte = [](double level) {
    return static_cast<std::uint8_t>(std::clamp(level + 0.5, 0.0, 255.0));
  };
  const double luma = 0.299 * color.r + 0.587 * color.g + 0.114 * color.b;
  return YuvDecoder(YuvRange::kFull)(
      Yuv{byte(luma), byte(128 + (color.r - luma) / 1.402), byte(128 + (color.b - luma) / 1.772)});
}

using Swap = Rgb (*)(Rgb);

Swap swap_for(PixelFormat format) { return is_yuv(format) ? swap_u_and_v : swap_red_and_blue; }

Palette swapped(const Palette& palette, Swap swap) {
  Palette twin{palette.colors};
  for (LearnedColor& color : twin.colors) {
    color.typical = swap(color.typical);
    std::ranges::transform(color.samples, color.samples.begin(), swap);
  }
  for (std::size_t cell = 0; cell < ColorTable::kCells; ++cell) {
    twin.table.cells()[cell] = palette.table[swap(ColorTable::color_of(cell))];
  }
  return twin;
}

/// Of some of the pixels of a class in a box.
std::optional<Rgb> mean_of(const ImageView& frame, Box box, const ColorTable& table, Label label) {
  constexpr int kAlong = 24;
  std::array<int, 3> sum{};
  int count = 0;
  for (int i = 0; i < kAlong * kAlong; ++i) {
    const int x = box.left + (2 * (i % kAlong) + 1) * box.width() / (2 * kAlong);
    const int y = box.top + (2 * (i / kAlong) + 1) * box.height() / (2 * kAlong);
    if (!frame.size.contains(x, y)) continue;
    const Rgb color = rgb_at(frame, x, y);
    if (table[color] != label) continue;
    sum = {sum[0] + color.r, sum[1] + color.g, sum[2] + color.b};
    ++count;
  }
  if (count == 0) return std::nullopt;
  const auto mean = [&](int channel) { return static_cast<std::uint8_t>(sum[channel] / count); };
  return Rgb{mean(0), mean(1), mean(2)};
}

/// From 0 to 1: whether two colours stand alike to their floors.
double likeness(Rgb color, Rgb floor, Rgb other, Rgb other_floor) {
  constexpr double kOfTint = 0.25;
  constexpr double kOfShade = 0.4;
  const auto gap = [&](std::uint8_t Rgb::* channel) {
    // A channel that is nearly dark is mostly noise and glare.
    const auto level = [&](Rgb of) { return of.*channel + 30.0; };
    return std::log(level(color) / level(floor) * level(other_floor) / level(other));
  };
  const Vec3 gaps{gap(&Rgb::r), gap(&Rgb::g), gap(&Rgb::b)};
  const double shade = (gaps.x + gaps.y + gaps.z) / 3;
  const double tint = norm(gaps - Vec3{shade, shade, shade});
  return std::exp(-(std::pow(tint / kOfTint, 2) + std::pow(shade / kOfShade, 2)) / 2);
}

/// Radians from red. It is within about a degree of HSV's hue.
double hue_of(Rgb color) {
  return std::atan2(std::numbers::sqrt3 * (color.g - color.b), 2 * color.r - color.g - color.b);
}

/// The hue of a class's word, if that names a strong colour.
std::optional<double> meant_hue(const Field& field, Label label) {
  const std::optional<ColorWord> word = find_color_word(field.colors[label - 1].word);
  if (!word || word->saturation < 0.4) return std::nullopt;
  return word->hue * std::numbers::pi / 180;
}

/// About the number of the objects' classes that were learned with the hue of their word.
double word_fit(const Calibration& calibration) {
  constexpr double kSpread = 0.28;
  const Profile& profile = calibration.profile;
  double fit = 0;
  for (const Label label : profile.field.object_colors()) {
    const std::optional<double> meant = meant_hue(profile.field, label);
    const LearnedColor* const color = profile.palette.find(label);
    if (!meant || color == nullptr || std::ranges::count(calibration.learned, label) == 0) continue;
    const double off = wrapped(hue_of(color->typical) - *meant) / kSpread;
    fit += std::exp(-off * off / 2);
  }
  return fit;
}

}  // namespace

Problem channels_swapped(PixelFormat format) {
  return {"channels_swapped",
          is_yuv(format)
              ? fmt::format("The frames' U and V look swapped, which makes orange blue. They were "
                            "taken as {}: check that they are not YVYU, NV21 or YV12.",
                            name_of(format))
              : fmt::format("The frames' red and blue look swapped, which makes orange blue. They "
                            "were taken as {}: check that order, or how they were saved. OpenCV's "
                            "frames are bgr, and so are Picamera2's RGB888.",
                            name_of(format))};
}

void ChannelCheck::add(const ImageView& frame) {
  constexpr std::size_t kKept = 3;
  // The 1st, 2nd, 4th and so on are spread out, however many follow.
  if (!std::has_single_bit(static_cast<unsigned>(++added_))) return;
  if (frames_.size() == kKept) frames_.erase(frames_.begin());
  frames_.push_back(to_rgb(frame));
  format_ = frame.format;
}

std::optional<Problem> ChannelCheck::finish(const Calibration& calibration,
                                            CalibrationOptions options) const {
  const Field& field = calibration.profile.field;
  const double as_given = word_fit(calibration);
  const auto worded = std::ranges::count_if(
      field.object_colors(), [&](Label label) { return meant_hue(field, label).has_value(); });
  if (2 * as_given >= static_cast<double>(worded)) return std::nullopt;

  options.view = calibration.profile.camera.view;
  options.colors_only = true;
  options.hints.clear();
  Calibrator calibrator(field, std::move(options));
  for (RgbImage frame : frames_) {
    std::ranges::transform(frame.values(), frame.values().begin(), swap_for(format_));
    if (!calibrator.add(view_of(frame), "frame")) return std::nullopt;
  }
  const Result<Calibration> other = calibrator.finish();
  if (!other || word_fit(*other) < 1.2 * as_given + 0.5) return std::nullopt;
  // Among the colours of what is no field at all, some will fit better by chance.
  const bool lines_missing = field.lines && other->profile.camera.view != View::kOverhead &&
                             std::ranges::count(other->learned, field.lines->color) == 0;
  if (lines_missing) return std::nullopt;
  return channels_swapped(format_);
}

// Each object speaks for whichever reading of the frame has a class more like it.
void ChannelWatch::weigh(const ImageView& frame, const Scene& scene, const Palette& palette,
                         bool changed_over) {
  constexpr double kConvincing = 0.45;
  const Field& field = profile_.field;
  const Box all{0, 0, frame.size.width - 1, frame.size.height - 1};
  const LearnedColor* const known_floor = palette.find(field.floor.color);
  const std::optional<Rgb> floor = mean_of(frame, all, palette.table, field.floor.color);
  if (known_floor == nullptr || !floor) return;
  const Swap swap = swap_for(frame.format);
  double for_this = 0;
  double for_other = 0;
  for (const SeenObject& object : scene.objects) {
    const LearnedColor* const known = palette.find(object.color);
    if (known == nullptr || object.confidence < kConvincing || !meant_hue(field, object.color))
      continue;
    const std::optional<Rgb> color = mean_of(frame, object.box, palette.table, object.color);
    if (!color) continue;
    double other = 0;
    for (const LearnedColor& any : palette.colors) {
      other =
          std::max(other, likeness(*color, *floor, swap(any.typical), swap(known_floor->typical)));
    }
    const double lead = likeness(*color, *floor, known->typical, known_floor->typical) - other;
    (lead > 0 ? for_this : for_other) += object.confidence * std::abs(lead);
  }
  // In a strange light all sorts of things pass for objects as given, so those prove nothing.
  if (changed_over) for_swapped_ += for_this;
  for_sound_ += changed_over ? for_other : for_this;
}

bool ChannelWatch::look(const ImageView& frame, const Scene& scene) {
  constexpr int kEvery = 8;
  constexpr int kMostLooks = 30;
  constexpr double kEnough = 0.6;
  constexpr double kClearly = 3;
  if (done_ || frames_++ % kEvery != 0) return false;

  if (scene.light.palette < profile_.palette_count()) {
    weigh(frame, scene, profile_.palette_at(scene.light.palette), false);
  }
  const auto is_sound = [&] { return for_sound_ > kEnough + for_swapped_; };
  if (!is_sound()) {
    if (!twin_) {
      twin_palette_ = swapped(profile_.palette, swap_for(frame.format));
      const CameraSetup& camera = profile_.camera;
      twin_.emplace(
          Profile{profile_.field, {camera.view, camera.size, camera.hidden}, twin_palette_},
          VisionOptions{.stills = true, .light_method = LightMethod::kOff});
    }
    if (const auto seen = twin_->process(frame, 0)) weigh(frame, **seen, twin_palette_, true);
  }
  const bool proved = for_swapped_ > kEnough + kClearly * for_sound_;
  done_ = proved || is_sound() || frames_ > kEvery * kMostLooks;
  if (done_) twin_.reset();
  return proved;
}

}  // namespace ocellus
