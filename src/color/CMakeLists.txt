ocellus_module(color
  SOURCES blobs.cpp density.cpp palette_fit.cpp segmenter.cpp
  PUBLIC ocellus::core ocellus::field)
