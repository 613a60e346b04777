ocellus_module(vision
  SOURCES checks.cpp floor_outline.cpp floor_pieces.cpp
          object_finder.cpp patch.cpp ridges.cpp target.cpp tracker.cpp
  PUBLIC ocellus::color ocellus::field)
