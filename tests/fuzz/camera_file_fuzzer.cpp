#include "fuzzer.hpp"
#include "ocellus/formats/camera_file.hpp"
#include "ocellus/formats/profile_json.hpp"

void ocellus::fuzz(std::string_view input) {
  const auto camera =
      parse_camera_file(input, "camera", {.camera = static_cast<int>(input.size() % 2)});
  if (!camera) return;
  const Profile profile =
      with_optics({}, camera->size, camera->optics, OpticsOrigin::kImport).value();
  require(parse_profile(to_json(profile), "profile").value() == profile);
  for (const Vec2 pixel : {Vec2{0, 0}, Vec2{100, 200}}) {
    const std::optional<Ray> ray = ray_of(camera->optics, pixel);
    require(!ray || std::abs(norm(ray->direction) - 1) < 1e-6);
    const std::optional<Vec2> back = ray ? pixel_of(camera->optics, ray->direction) : std::nullopt;
    require(!back || std::isfinite(back->x + back->y));
  }
}
