ocellus_module(calibrate
  SOURCES body.cpp circles.cpp color_learning.cpp diagnosis.cpp floor.cpp frame_store.cpp hints.cpp lines.cpp
          lookout.cpp object_labels.cpp objects.cpp paint.cpp samples.cpp survey.cpp
          swatches.cpp trial.cpp viewpoint.cpp walls.cpp
  PUBLIC ocellus::vision)
target_compile_options(ocellus_calibrate PRIVATE -fno-math-errno)
