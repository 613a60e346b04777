ocellus_test(calibrate
  SOURCES advice_test.cpp frame_store_test.cpp learning_test.cpp
  LIBRARIES ocellus::io ocellus::sim)
