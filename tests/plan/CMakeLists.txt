ocellus_test(plan
  SOURCES dodger_test.cpp planner_test.cpp ../support/allocations.cpp
  LIBRARIES ocellus::plan ocellus::embedded)
set_source_files_properties(../support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
