ocellus_test(pilot
  SOURCES crowd_test.cpp links_test.cpp pilot_test.cpp reckoner_test.cpp test_drive_test.cpp
    ../support/allocations.cpp
  LIBRARIES ocellus::io ocellus::sim)
