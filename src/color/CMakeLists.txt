ocellus_module(color
  SOURCES blobs.cpp segmenter.cpp
  PUBLIC ocellus::core ocellus::field)
