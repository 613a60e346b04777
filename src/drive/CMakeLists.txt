ocellus_module(drive
  SOURCES go_to_pose.cpp trail.cpp
    correction_fit.cpp correlation.cpp dense.cpp follower.cpp learn.cpp log.cpp network.cpp
    predictor.cpp response_fit.cpp slip_fit.cpp
  PUBLIC ocellus::core ocellus::embedded
  PRIVATE hwy::hwy)
target_include_directories(ocellus_drive PRIVATE .)
