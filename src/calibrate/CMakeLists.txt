ocellus_module(calibrate
  SOURCES body.cpp circles.cpp color_learning.cpp diagnosis.cpp floor.cpp frame_store.cpp hints.cpp lines.cpp
          lookout.cpp object_labels.cpp objects.cpp paint.cpp samples.cpp survey.cpp
          close_ups.cpp markers.cpp spot_names.cpp spot_roles.cpp spots.cpp
          carry_over.cpp ground.cpp light_groups.cpp lights.cpp
          swatches.cpp trial.cpp viewpoint.cpp walls.cpp
          geometry/camera_unknowns.cpp geometry/directions.cpp geometry/geometry_learning.cpp
          geometry/yardsticks.cpp geometry/layout.cpp geometry/line_fit.cpp geometry/evidence.cpp
          geometry/field_survey.cpp geometry/origin.cpp
          geometry/corners.cpp geometry/overhead_fit.cpp geometry/robot_scale.cpp
          geometry/camera_refit.cpp geometry/scale.cpp geometry/starts.cpp geometry/trials.cpp geometry/verdict.cpp
  PUBLIC ocellus::vision)
target_compile_options(ocellus_calibrate PRIVATE -fno-math-errno)
