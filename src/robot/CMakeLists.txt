ocellus_module(robot
  SOURCES calibrator.cpp vision.cpp
  PUBLIC ocellus::calibrate)
