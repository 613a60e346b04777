#pragma once

#include <vector>

#include "line_fit.hpp"
#include "ocellus/calibrate/geometry_learning.hpp"

// The steps of `learn_geometry`, in order, under the names of their files.
namespace ocellus {

// evidence.cpp

/// The lines of each stored frame, in the pixels of the full frame. None if the lines have no
/// colour.
[[nodiscard]] std::vector<LineView> find_line_views(const FrameStore& store, const Field& field,
                                                    const ColorLearning& colors,
                                                    Executor& executor);

/// The lines of each frame that shows enough of them and repeats no other. Refuses too few.
[[nodiscard]] Result<LineEvidence> gather_evidence(const FrameStore& store, const Field& field,
                                                   const ColorLearning& colors, Executor& executor);

// starts.cpp

/// Rough cameras of many shapes, one metre above the floor.
[[nodiscard]] std::vector<Camera> starting_cameras(const LineEvidence& evidence, Size size,
                                                   const ColorLearning& colors,
                                                   const GeometryAdvice& advice);

// directions.cpp

/// The best few of the cameras, each changed until most lines run along or across the field. That
/// needs no pose, and leaves only the scale unknown.
[[nodiscard]] std::vector<Camera> square_up(const LineEvidence& evidence,
                                            std::vector<Camera> cameras, const Freedom& freedom);

// scale.cpp

/// The camera at the few heights from which its lines match the field's best.
[[nodiscard]] std::vector<Camera> at_likely_scales(const LineEvidence& evidence,
                                                   const Camera& camera, View view);

/// Whether a camera that sees everything a tenth farther off fits as well. That is so if each view
/// shows only one corner.
[[nodiscard]] bool scale_is_loose(const LineEvidence& evidence, const Solution& solution,
                                  const Freedom& freedom);

// yardsticks.cpp

struct Estimate {
  double value = 0;
  double error = 0;  ///< As a share of the value.
};

/// The floor alone looks the same in a high shallow mirror as in a low deep one. What stands on it
/// does not: this is the height at which the landmarks are as tall as described.
[[nodiscard]] std::optional<Estimate> height_by_landmarks(const LineEvidence& evidence,
                                                          const FrameStore& store,
                                                          const ColorLearning& colors,
                                                          const Solution& solution);

/// Lines look the same on a field of any size. This is what to multiply a solution's lengths by for
/// the walls to stand where they are described.
[[nodiscard]] std::optional<Estimate> scale_by_walls(const LineEvidence& evidence,
                                                     const FrameStore& store,
                                                     const ColorLearning& colors,
                                                     const Solution& solution);

// field_survey.cpp

struct FieldSurvey {
  std::optional<Solution> measured;  ///< Only if the lines are clearly not as described.
  bool by_walls = false;             ///< They fixed its scale.
  double scale_error = 0;
  std::optional<Problem> problem;
};

/// Fits again with the lines free to move, and compares.
[[nodiscard]] FieldSurvey survey_field(const LineEvidence& evidence, const FrameStore& store,
                                       const ColorLearning& colors, Solution described,
                                       Freedom freedom);

// trials.cpp

/// A solution's score on views that it was not fitted to.
struct Trials {
  GeometryCheck check;  ///< Its frames are numbered as the views are.
  double support = 0;
};

/// Fits the camera again without some views, locates those from nothing, and so on for all.
[[nodiscard]] Trials leave_out(const LineEvidence& evidence, const Solution& solution,
                               const AdjustOptions& options);

// verdict.cpp

[[nodiscard]] Problem lines_do_not_fit();
[[nodiscard]] Problem lines_fit_twice();
[[nodiscard]] Problem height_is_a_guess(double height, View view, bool of_mirror);
[[nodiscard]] Problem walls_elsewhere(const Field& field, double scale);
[[nodiscard]] Problem lines_other_width(double described, double found);
[[nodiscard]] Problem lines_moved(const Lines& described, const Lines& found);

/// The width in metres that a camera gives the lines, if it is off by more than a factor.
[[nodiscard]] std::optional<double> wrong_line_width(const LineEvidence& evidence,
                                                     const Camera& camera, double tolerated = 1.6);

/// From 1, if a camera gives the lines the width described, down to 0.8. A corner looks the same at
/// any scale, and a penalty area can pass for the whole field, but for that.
[[nodiscard]] double width_odds(const LineEvidence& evidence, const Camera& camera);

/// The field with its lines where `measured` has them. Refuses one that is another field
/// altogether, or of another shape when no walls have told its size.
[[nodiscard]] Result<Field> field_as_found(const LineEvidence& evidence, const Solution& measured,
                                           bool by_walls);

/// Refuses a solution that cannot be trusted.
[[nodiscard]] Result<> check_solution(const LineEvidence& evidence, View view,
                                      const Solution& solution, const Trials& trials);

// origin.cpp

/// The camera in the robot frame: facing as `assumed_axes` do, and about the robot's middle.
[[nodiscard]] Camera on_robot(Camera camera, const Mat3& assumed_axes, const FrameStore& store,
                              const ColorLearning& colors, Label floor);

/// An overhead camera in the field frame. Refuses one that is not as `setup` says.
[[nodiscard]] Result<Camera> over_field(const Solution& solution, const Field& field,
                                        const FrameStore& store, const OverheadSetup& setup);

/// The directions in the image, of length 1, of a side and of the field's x axis.
[[nodiscard]] Vec2 way_of(Forward side);
[[nodiscard]] Vec2 x_in_image(const Camera& overhead);

// corners.cpp

/// An overhead camera from the pixels of four corners, in place of all the steps above. `evidence`
/// is null if no lines show; if they do, they give the lens's distortion.
[[nodiscard]] Result<GeometryLearning> learn_from_corners(const std::array<Vec2, 4>& given,
                                                          Size size, const Field& field,
                                                          const LineEvidence* evidence,
                                                          const GeometryAdvice& advice);

// robot_scale.cpp

/// Lines look the same on a field of any size, but robots do not. Adds a problem if they disagree.
void check_scale_by_robots(const FrameStore& store, const ColorLearning& colors,
                           GeometryLearning& learning);

}  // namespace ocellus
