ocellus_test(robot
  SOURCES profile_test.cpp vision_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::robot ocellus::sim)
