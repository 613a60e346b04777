#include "ocellus/formats/board_results.hpp"

#include "csv.hpp"
#include "json.hpp"

namespace ocellus {

std::string board_json(const BoardCalibration& calibration, std::optional<double> square) {
  Json trials = Json::array();
  for (const ModelTrial& trial : calibration.trials) {
    trials.push_back({{"model", trial.model},
                      {"parameters", trial.parameters},
                      {"left_out_px", rounded(trial.left_out_px, 4)}});
  }
  Json views = Json::array();
  for (const UsedView& view : calibration.views) {
    views.push_back({{"image", view.name},
                     {"corners", view.corners.size()},
                     {"rms_px", rounded(view.rms_px, 4)},
                     {"distance", square ? Json(rounded(*square * view.distance, 4)) : Json()}});
  }
  Json dropped = Json::array();
  for (const auto& [name, reason] : calibration.dropped) {
    dropped.push_back({{"image", name}, {"code", reason.code}, {"message", reason.message}});
  }
  return compact({{"images", calibration.images},
                  {"boards", calibration.boards},
                  {"views_used", calibration.views.size()},
                  {"model", name_of(calibration.optics)},
                  {"rms_px", rounded(calibration.rms_px, 4)},
                  {"size", {calibration.size.width, calibration.size.height}},
                  {"board", {calibration.board.cols, calibration.board.rows}},
                  {"outliers", calibration.outliers},
                  {"coverage", rounded(calibration.coverage, 2)},
                  {"widest_angle", rounded(calibration.widest_angle, 3)},
                  {"models", std::move(trials)},
                  {"views", std::move(views)},
                  {"dropped", std::move(dropped)},
                  {"problems", problems_json(calibration.problems)}});
}

std::string corners_csv(const BoardCalibration& calibration) {
  std::string table = "image,col,row,x,y,fit_x,fit_y\n";
  for (const UsedView& view : calibration.views) {
    const std::string name = csv::text_cell(view.name);
    for (std::size_t i = 0; i < view.corners.size(); ++i) {
      const BoardCorner& corner = view.corners[i];
      table += fmt::format("{},{},{},{:.4f},{:.4f},{:.4f},{:.4f}\n", name, corner.col, corner.row,
                           corner.pixel.x, corner.pixel.y, view.fitted[i].x, view.fitted[i].y);
    }
  }
  return table;
}

}  // namespace ocellus
