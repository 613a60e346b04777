ocellus_module(robot
  SOURCES calibrator.cpp profile.cpp vision.cpp
  PUBLIC ocellus::calibrate ocellus::optics)
