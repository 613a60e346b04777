ocellus_module(drive
  SOURCES go_to_pose.cpp trail.cpp
    adaptation.cpp correction_fit.cpp correlation.cpp follower.cpp learn.cpp log.cpp network.cpp
    outlook.cpp predictor.cpp response_fit.cpp slip_fit.cpp
  KERNELS dense.cpp
  PUBLIC ocellus::core ocellus::embedded
  PRIVATE hwy::hwy)
target_include_directories(ocellus_drive PRIVATE .)
