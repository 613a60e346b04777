ocellus_module(robot
  SOURCES calibrator.cpp designed_mirror.cpp geometry_update.cpp palette_update.cpp profile.cpp ranging.cpp vision.cpp
    cameras.cpp channel_order.cpp exposure/choice.cpp exposure/meter.cpp rig/rig.cpp
    rig/scene_fusion.cpp
    overhead_update.cpp
    mirror_keeper.cpp
    pilot/follower.cpp pilot/pilot.cpp pilot/seeing_body.cpp pilot/split_training.cpp
    pilot/lookout.cpp pilot/test_drive.cpp
    light/adaptation.cpp light/evidence.cpp light/floor_belief.cpp light/lesson.cpp
    light/repertoire.cpp light/tutor.cpp
    tour/floor_things.cpp tour/itinerary.cpp tour/lessons.cpp tour/navigator.cpp tour/pilot.cpp
    tour/planners.cpp tour/roadmap.cpp tour/sampler.cpp tour/sights.cpp tour/tour.cpp
    tour/verdict.cpp player.cpp
  PUBLIC ocellus::calibrate ocellus::drive ocellus::plan)
