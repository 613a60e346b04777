ocellus_test(dewarp
  SOURCES dewarper_test.cpp views_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::dewarp hwy::hwy)
