ocellus_module(robot
  SOURCES calibrator.cpp designed_mirror.cpp geometry_update.cpp profile.cpp ranging.cpp vision.cpp
  PUBLIC ocellus::calibrate ocellus::drive)
