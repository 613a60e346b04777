ocellus_test(calibrate
  SOURCES advice_test.cpp frame_store_test.cpp geometry_test.cpp learning_test.cpp lights_test.cpp
          overhead_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::io ocellus::sim)
