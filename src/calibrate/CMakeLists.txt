ocellus_module(calibrate
  SOURCES body.cpp color_learning.cpp floor.cpp frame_store.cpp lines.cpp objects.cpp paint.cpp
          rim.cpp samples.cpp survey.cpp walls.cpp
  PUBLIC ocellus::vision)
