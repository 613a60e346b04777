ocellus_module(robot
  SOURCES calibrator.cpp designed_mirror.cpp geometry_update.cpp palette_update.cpp profile.cpp ranging.cpp vision.cpp
    light/adaptation.cpp light/evidence.cpp light/floor_belief.cpp light/lesson.cpp
    light/repertoire.cpp light/tutor.cpp
  PUBLIC ocellus::calibrate ocellus::drive)
