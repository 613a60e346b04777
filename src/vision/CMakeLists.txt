ocellus_module(vision
  SOURCES ball_check.cpp floor_outline.cpp floor_pieces.cpp landmark_check.cpp object_finder.cpp
          floor_map.cpp line_map.cpp line_scanner.cpp localiser.cpp
          object_placer.cpp obstacles.cpp pose_fit.cpp pose_search.cpp
          edge_fit.cpp edge_trace.cpp landmark_localiser.cpp landmark_search.cpp
          pose_filter.cpp scenery.cpp slivers.cpp
          floor_gauge.cpp rig_watch.cpp floor_guess.cpp frame_shift.cpp light_probes.cpp light_watch.cpp stir_log.cpp
          patch.cpp ridges.cpp target.cpp tracker.cpp
          robots/field_merge.cpp robots/loose_tag.cpp robots/robot_finder.cpp
          robots/robot_tracker.cpp robots/tag_edges.cpp robots/tag_reader.cpp
          flicker/bands.cpp flicker/beat.cpp flicker/watch.cpp
  PUBLIC ocellus::color ocellus::optics ocellus::field)
# Without errno to set, square roots are single instructions.
target_compile_options(ocellus_vision PRIVATE -fno-math-errno)
# These let the compiler put the flicker watch's small loops into vectors.
set_source_files_properties(flicker/bands.cpp flicker/beat.cpp
  PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# Runs of four pixels are too short for the compiler's vectors.
set_source_files_properties(light_probes.cpp PROPERTIES COMPILE_OPTIONS "-fno-tree-vectorize;-funroll-loops")
