ocellus_module(robot
  SOURCES calibrator.cpp designed_mirror.cpp profile.cpp vision.cpp
  PUBLIC ocellus::calibrate ocellus::optics)
