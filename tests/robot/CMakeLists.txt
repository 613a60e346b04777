ocellus_test(robot
  SOURCES vision_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::robot ocellus::sim)
