#include "ocellus/formats/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "field_paths.hpp"
#include "ocellus/core/hsv.hpp"
#include "ocellus/field/teams.hpp"
#include "ocellus/formats/geometry_text.hpp"
#include "ocellus/vision/line_map.hpp"
#include "tags.hpp"

namespace ocellus {
namespace {

constexpr Rgb kOutlineColor{110, 225, 255};  ///< Not white, which would pass for a field line.
constexpr Rgb kUnknownColor{96, 96, 104};
constexpr Rgb kObstacleColor{205, 175, 255};
constexpr Rgb kFieldColor{225, 0, 120};  ///< Shows on white lines and on a green floor alike.
constexpr Rgb kDoubtColor{255, 194, 71};

void tint(RgbImage& image, const LabelImage& labels, const Field& field,
          std::span<const Rgb> colors) {
  // The scenery keeps its texture, and the colours of objects stand out from it.
  std::vector<double> strengths(colors.size(), 0.4);
  for (const Label label : field.object_colors()) strengths[label] = 0.7;

  const Label* label = labels.values().data();
  for (Rgb& pixel : image.values()) {
    if (*label == kUnknown) {
      const std::uint8_t grey = brightness(pixel);
      pixel = mix(mix(pixel, {grey, grey, grey}, 0.7), kNight, 0.55);
    } else {
      pixel = mix(pixel, colors[*label], strengths[*label]);
    }
    ++label;
  }
}

/// A dark edge keeps a line visible on any background.
void draw_edged(RgbImage& image, std::span<const Polyline> lines, double width, Ink ink) {
  draw_strokes(image, lines, 2 * width + 1, {kNight, 0.55 * ink.opacity});
  draw_strokes(image, lines, width, ink);
}

std::vector<std::string> object_caption(const SeenObject& object) {
  std::vector<std::string> lines{std::string(object.kind)};
  if (is_robot(object.kind)) {
    // A team stands close together, and its colour shows already.
    lines[0] = object.id ? std::to_string(*object.id) : "no id";
  } else if (object.color != kUnknown)
    lines[0] += fmt::format(" {:.0f}%", 100 * object.confidence);
  if (const std::optional<Vec2>& at = object.position) {
    lines.push_back(fmt::format("{}, {} cm", centimetres(at->x, 0), centimetres(at->y, 0)));
  }
  return lines;
}

std::vector<std::string> pose_caption(const Localisation& localisation) {
  std::vector<std::string> lines{fmt::format("pose: {}", name_of(localisation.status))};
  if (const std::optional<Pose> pose = likeliest_pose(localisation)) {
    lines.push_back(fmt::format("{}, {} cm, {}*", centimetres(pose->position.x, 0),
                                centimetres(pose->position.y, 0), degrees(pose->heading, 0)));
  }
  if (localisation.status == PoseStatus::kAmbiguous) {
    lines.push_back(fmt::format("1 of {} that fit", localisation.candidates.size()));
  }
  return lines;
}

/// The direction in the image of a heading on the field, seen from above.
Vec2 way_in_image(double heading, const CameraSetup& camera) {
  const auto [x, y] = towards(heading);
  if (!camera.placement) return {x, camera.flipped ? y : -y};
  const Vec3 seen = transposed(camera.placement->mounting.axes) * Vec3{x, y, 0};
  return {seen.x, seen.y};
}

/// Draws on a tinted frame. Sizes follow the frame's, so that any overlay looks the same once it
/// fits a screen.
class Painter {
 public:
  explicit Painter(RgbImage& image)
      : image_(image),
        unit_(std::max(0.55, std::hypot(image.width(), image.height()) / 900)),
        tagger_(image, unit_) {}

  void floor_outline(Polyline outline) {
    if (outline.empty()) return;
    outline.push_back(outline.front());
    draw_edged(image_, {&outline, 1}, 1.2 * unit_, {kOutlineColor, 0.8});
  }

  /// They have no edge, so that the real lines show on both sides.
  void field_lines(const std::vector<Polyline>& lines, bool doubtful) {
    draw_strokes(image_, doubtful ? dashed(lines, 7 * unit_) : lines, 1.1 * unit_, {kFieldColor});
  }

  void status(const Localisation& localisation) {
    tagger_.tag_at({6 * unit_, 6 * unit_}, pose_caption(localisation),
                   localisation.status == PoseStatus::kSeen ? kWhite : kDoubtColor);
  }

  /// Arrows in a corner, the ways that a position's two numbers grow in the image.
  void compass(const Mounting& mounting, View view) {
    const bool overhead = view == View::kOverhead;
    const Vec3 first = view == View::kForward ? Vec3{1, 0, 1} : Vec3{1, 0, 0};
    const std::array<std::pair<Vec3, std::string>, 2> axes{
        {{first, overhead ? "x" : "forward"}, {{0, 1, 0}, overhead ? "y" : "left"}}};
    std::array<Vec2, 2> reaches;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Vec3 seen = transposed(mounting.axes) * axes[i].first;
      reaches[i] = 30 * unit_ * towards(angle_of({seen.x, seen.y}));
    }
    // The pair fills one square, with room on its left for the longer name if that goes there.
    const bool named_on_left = !overhead && reaches[0].x < -10 * unit_;
    const Vec2 middle{(named_on_left ? 110 : 74) * unit_, image_.height() - 52 * unit_};
    const Vec2 origin = middle - (reaches[0] + reaches[1]) / 2;
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Polyline pointer = arrow(origin, origin + reaches[i], 7 * unit_);
      draw_edged(image_, {&pointer, 1}, 2 * unit_, {kWhite});
      tagger_.tag_beyond(origin, origin + reaches[i], {axes[i].second}, kWhite);
    }
    tagger_.keep_clear({middle - 18 * unit_ * Vec2{1, 1}, middle + 18 * unit_ * Vec2{1, 1}});
  }

  void objects(std::span<const SeenObject> objects, std::span<const Rgb> colors) {
    const auto color_of = [&](const SeenObject& object) {
      return object.color == kUnknown ? kObstacleColor : colors[object.color];
    };
    const auto area_of = [margin = 5 * unit_](const Box& box) {
      return Area{{box.left - margin, box.top - margin}, {box.right + margin, box.bottom + margin}};
    };
    for (const SeenObject& object : objects) {
      const Area area = area_of(object.box);
      const std::vector<Polyline> outline{rounded_box(area.low, area.high, 4 * unit_)};
      draw_edged(image_, object.color == kUnknown ? dashed(outline, 6 * unit_) : outline, 2 * unit_,
                 {color_of(object)});
      tagger_.keep_clear(area);
    }
    for (const SeenObject& object : objects) {
      tagger_.tag_beside(area_of(object.box), object_caption(object), color_of(object));
    }
  }

  /// An arrow from a robot's edge, along `way` in the image.
  void heading(const SeenObject& robot, Vec2 way) {
    const Vec2 along = way / norm(way);
    const Vec2 from = robot.pixel + robot.box.width() / 2.0 * along;
    const Polyline pointer = arrow(from, from + 14 * unit_ * along, 5 * unit_);
    draw_edged(image_, {&pointer, 1}, 1.5 * unit_, {kWhite});
  }

 private:
  RgbImage& image_;
  double unit_;
  Tagger tagger_;
};

}  // namespace

std::vector<Rgb> label_colors(const Profile& profile) {
  std::vector<Rgb> colors{kUnknownColor};
  for (const FieldColor& color : profile.field.colors) {
    const auto word = find_color_word(color.word);
    const LearnedColor* learned = profile.palette.find(static_cast<Label>(colors.size()));
    Rgb shown = learned == nullptr ? kUnknownColor : learned->typical;
    if (word) {
      const double value = word->saturation > 0.3 ? std::sqrt(word->value) : word->value;
      shown = mix(rgb_of({word->hue, word->saturation, value}), shown, 0.12);
    }
    colors.push_back(shown);
  }
  return colors;
}

RgbImage draw_overlay(const ImageView& frame, const LabelImage& labels, const Scene& scene,
                      const Profile& profile) {
  const std::vector<Rgb> colors = label_colors(profile);
  RgbImage image = to_rgb(frame);
  tint(image, labels, profile.field, colors);

  Painter painter(image);
  const std::optional<Camera> camera = profile.camera.placed();
  const View view = profile.camera.view;
  // An overhead camera is mounted in the field frame.
  const std::optional<Pose> pose =
      view == View::kOverhead ? Pose{} : likeliest_pose(scene.localisation);
  if (camera && pose && has_layout(profile.field)) {
    painter.field_lines(as_seen(line_paths(profile.field), *pose, *camera, profile.camera.hidden),
                        scene.localisation.status == PoseStatus::kAmbiguous);
  } else {
    // It would crowd the field's lines.
    painter.floor_outline(scene.floor_outline);
  }
  if (camera) painter.compass(camera->mounting, view);
  if (gives_pose(profile)) painter.status(scene.localisation);
  painter.objects(scene.objects, colors);
  for (const SeenObject& object : scene.objects) {
    if (object.heading) painter.heading(object, way_in_image(*object.heading, profile.camera));
  }
  return image;
}

RgbImage shrink_to_width(const RgbImage& image, int max_width) {
  const int step = std::min((image.width() + max_width - 1) / max_width, image.height());
  RgbImage small({image.width() / step, image.height() / step});
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) {
      std::array<int, 3> sum{};
      for (int i = 0; i < step * step; ++i) {
        const Rgb pixel = image(x * step + i % step, y * step + i / step);
        sum = {sum[0] + pixel.r, sum[1] + pixel.g, sum[2] + pixel.b};
      }
      const auto mean = [&](int total) { return static_cast<std::uint8_t>(total / (step * step)); };
      small(x, y) = {mean(sum[0]), mean(sum[1]), mean(sum[2])};
    }
  }
  return small;
}

}  // namespace ocellus
