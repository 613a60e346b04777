find_package(hwy REQUIRED GLOBAL)

ocellus_module(color
  SOURCES
    blobs.cpp density.cpp light.cpp palette_fit.cpp segmenter.cpp
    segment/assembly.cpp segment/boxes.cpp segment/lookup.cpp segment/visibility.cpp
    signature_watch.cpp
  KERNELS segment/band.cpp segment/classify.cpp signature.cpp
  PUBLIC ocellus::core ocellus::field
  PRIVATE hwy::hwy)
target_include_directories(ocellus_color PRIVATE .)

# These loops are vectorised by hand where that pays; the compiler's own attempts slow them down.
set_source_files_properties(segmenter.cpp segment/band.cpp segment/classify.cpp signature.cpp
  PROPERTIES COMPILE_OPTIONS "-fno-tree-vectorize;-funroll-loops")
