ocellus_module(dewarp
  SOURCES dewarper.cpp framing.cpp tiles.cpp views.cpp
  KERNELS kernel.cpp
  PUBLIC ocellus::robot
  PRIVATE hwy::hwy)
target_include_directories(ocellus_dewarp PRIVATE .)

# The kernel is vectorised by hand; the compiler's own attempts slow it down.
set_source_files_properties(kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
