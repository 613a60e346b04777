ocellus_module(drive
  SOURCES go_to_pose.cpp trail.cpp
  PUBLIC ocellus::core ocellus::embedded)
