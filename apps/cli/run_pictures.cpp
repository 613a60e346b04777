#include "run_pictures.hpp"

#include "ocellus/formats/overlay.hpp"
#include "ocellus/formats/results_json.hpp"
#include "ocellus/io/files.hpp"

namespace ocellus::cli {

namespace fs = std::filesystem;

Result<> PictureWriter::prepare() const {
  if (labels_ && overlay_ && same_place(*labels_, *overlay_)) {
    return fail("usage", "--labels and --overlay need a folder each, as their files share names");
  }
  for (const std::optional<fs::path>& folder : {labels_, overlay_}) {
    if (!folder) continue;
    auto made = guard_.check(*folder).and_then([&] { return make_folder(*folder); });
    if (!made) return made;
  }
  if (!labels_) return {};
  return save(*labels_ / "classes.json", classes_json(profile_.field) + '\n');
}

Result<> PictureWriter::write(const Frame& frame, const LabelImage& labels, const Scene& scene) {
  const std::string name = names_.stem_for(frame) + ".png";
  if (labels_) {
    auto saved = save(*labels_ / name, encode_png(labels, label_colors(profile_)));
    if (!saved) return saved;
  }
  if (!overlay_) return {};
  return save(*overlay_ / name,
              encode_png(draw_overlay(frame.image.view(), labels, scene, profile_)));
}

Result<> PictureWriter::save(const fs::path& path, const Result<std::string>& bytes) const {
  if (!bytes) return fail(bytes.error());
  return guard_.check(path).and_then([&] { return write_file(path, *bytes); });
}

}  // namespace ocellus::cli
