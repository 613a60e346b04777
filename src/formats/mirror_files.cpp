#include "ocellus/formats/mirror_files.hpp"

#include <bit>
#include <cstdint>

#include "json.hpp"

namespace ocellus {
namespace {

constexpr double kMillimetres = 1000;

/// The flats then lie within 3 micrometres of a rim 60 mm wide.
constexpr int kSectors = 240;

void add_little_endian(std::string& bytes, std::uint32_t word) {
  for (int i = 0; i < 4; ++i, word >>= 8U) bytes += static_cast<char>(word & 0xffU);
}

/// Its corners run counter-clockwise, seen from outside.
void add_facet(std::string& bytes, Vec3 a, Vec3 b, Vec3 c) {
  for (const Vec3 v : {unit(cross(b - a, c - a)), a, b, c}) {
    for (const double part : {v.x, v.y, v.z}) {
      // Adding zero turns -0 into 0, for readers that match corners by their bytes.
      add_little_endian(bytes, std::bit_cast<std::uint32_t>(static_cast<float>(part) + 0.0F));
    }
  }
  bytes.append(2, '\0');
}

Json band_json(const MirrorDesign& design, const Band& band) {
  constexpr std::array kLaws{"floor", "wall", "angle"};
  return {{"law", kLaws.at(static_cast<std::size_t>(band.law))},
          {"range", band.range},
          {"from", band.from},
          {"to", band.to},
          {"inner_px", band.inner_px},
          {"outer_px", band.outer_px},
          {"resolution", design.resolution_in(band)}};
}

}  // namespace

std::string mirror_stl(const MirrorDesign& design) {
  const std::vector<Vec2> outline = solid_outline(design);
  const auto corner = [&](std::size_t i, int sector) {
    const Vec2 place =
        outline[i].x * towards(2 * std::numbers::pi * (sector % kSectors) / kSectors);
    return kMillimetres * Vec3{place.x, place.y, outline.back().y - outline[i].y};
  };

  // A header that began with "solid" would announce the text form.
  std::string bytes = fmt::format("{:<80}", "Ocellus mirror, in millimetres");
  add_little_endian(bytes, 2 * kSectors * (outline.size() - 2));
  for (std::size_t i = 1; i + 1 < outline.size(); ++i) {
    for (int j = 0; j < kSectors; ++j) {
      add_facet(bytes, corner(i, j), corner(i, j + 1), corner(i - 1, j));
      add_facet(bytes, corner(i, j + 1), corner(i, j), corner(i + 1, j + 1));
    }
  }
  return bytes;
}

std::string mirror_dxf(const MirrorDesign& design) {
  std::string text;
  const auto add = [&](std::initializer_list<std::pair<int, std::string_view>> groups) {
    for (const auto& [code, value] : groups) text += fmt::format("{:3}\r\n{}\r\n", code, value);
  };
  // Release 12 is what every CAM program reads. Unit 4 is the millimetre, and flag 1 is "closed".
  add({{0, "SECTION"}, {2, "HEADER"}, {9, "$ACADVER"}, {1, "AC1009"}});
  add({{9, "$INSUNITS"}, {70, "4"}, {0, "ENDSEC"}, {0, "SECTION"}, {2, "ENTITIES"}});
  add({{0, "POLYLINE"}, {8, "0"}, {66, "1"}, {10, "0.0"}, {20, "0.0"}, {30, "0.0"}, {70, "1"}});
  const std::vector<Vec2> outline = solid_outline(design);
  for (const auto& [radius, depth] : outline) {
    add({{0, "VERTEX"}, {8, "0"}});
    add({{10, fmt::format("{:.7f}", kMillimetres * (outline.front().y - depth))},
         {20, fmt::format("{:.7f}", kMillimetres * radius)},
         {30, "0.0"}});
  }
  add({{0, "SEQEND"}, {8, "0"}, {0, "ENDSEC"}, {0, "EOF"}});
  return text;
}

std::string mirror_csv(const MirrorDesign& design) {
  std::string text =
      "radius_mm,height_mm,slope,above_lens_mm,above_floor_mm,image_radius_px,view_deg,floor_m\n";
  for (const double radius : design.mirror.radii) {
    const ProfilePoint point = design.mirror.at(radius);
    const SectionRay ray = design.ray_from(radius);
    const std::optional<double> floor = floor_range(ray);
    text += fmt::format("{:.9f},{:.9f},{:.9f},{:.9f},{:.9f},{:.4f},{:.4f},{}\n",
                        kMillimetres * radius, kMillimetres * point.height, point.slope,
                        kMillimetres * (design.mirror.distance + point.height),
                        kMillimetres * ray.from.y, design.mirror.image_radius(point),
                        ray.view / kRadiansPerDegree, floor ? fmt::format("{:.5f}", *floor) : "");
  }
  return text;
}

std::string mirror_json(const MirrorDesign& design) {
  const ProfiledMirror& mirror = design.mirror;
  const SingleViewpoint& fit = design.single_viewpoint;
  const std::optional<std::array<double, 2>> floor = floor_in_view(design);
  Json json{{"family", name_of(design.brief.family)},
            {"diameter", 2 * mirror.radii.back()},
            {"depth", mirror.heights.back()},
            {"distance", mirror.distance},
            {"height", design.height},
            {"size", {design.brief.size.width, design.brief.size.height}},
            {"focal_px", mirror.focal},
            {"rim_px", mirror.rim_px()},
            {"hidden_px", design.hidden_px},
            {"view", {design.ray_from(0).view, design.ray_from(mirror.radii.back()).view}},
            {"gain", design.gain},
            {"floor", floor ? Json(*floor) : Json()},
            {"conic", nullptr},
            {"bands", Json::array()},
            {"law_error", design.bands.empty() ? Json() : Json(design.law_error)},
            {"log_polar", nullptr},
            {"single_viewpoint",
             {{"xi", fit.model.xi},
              {"focal_px", fit.model.intrinsics.fx},
              {"behind_tip", fit.behind_tip},
              {"mean_error_px", fit.mean_error_px},
              {"worst_error_px", fit.worst_error_px},
              {"fitted", {*design.brief.fit_from, *design.brief.fit_to}}}},
            {"problems", Json::array()}};
  if (const std::optional<Conic>& conic = design.conic) {
    json["conic"] = {{"centre", conic->centre}, {"a", conic->a}, {"b", conic->b}};
  }
  if (design.brief.log_polar) {
    json["log_polar"] = {{"rings", *design.brief.log_polar},
                         {"fovea_px", design.sensor.fovea_px},
                         {"growth", std::exp(1 / design.sensor.in_fovea)}};
  }
  for (const Band& band : design.bands) json["bands"].push_back(band_json(design, band));
  for (const auto& [code, message] : design.notes) {
    json["problems"].push_back({{"code", code}, {"message", message}});
  }
  return compact(json);
}

}  // namespace ocellus
