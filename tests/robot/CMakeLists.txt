ocellus_test(robot
  SOURCES profile_test.cpp vision_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::robot ocellus::sim)

ocellus_test(flicker
  SOURCES flicker_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::io ocellus::sim)
target_compile_definitions(flicker_test PRIVATE SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")

ocellus_test(tour
  SOURCES landmarks_test.cpp tour_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::robot ocellus::sim)

ocellus_test(adaptation
  SOURCES adaptation_test.cpp knock_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::io ocellus::sim)
