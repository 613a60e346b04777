ocellus_module(sim
  SOURCES
    draw_camera.cpp draw_lighting.cpp draw_moment.cpp draw_world.cpp flawed_rig.cpp
    hall.cpp lighting.cpp mirror_shape.cpp paint.cpp preview.cpp projection.cpp props.cpp
    renderer.cpp robots.cpp score.cpp shapes.cpp sizes.cpp stage.cpp tiles.cpp
    camcorder.cpp mechanics.cpp physique.cpp simulator.cpp
    scenarios/color_tour.cpp scenarios/tour_exam.cpp scenarios/touring.cpp
    scenarios/tour_again.cpp scenarios/venues.cpp
    scenarios/fetch.cpp scenarios/latency.cpp scenarios/schooling.cpp scenarios/slip.cpp
    scenarios/crossing.cpp scenarios/crowd.cpp
    outcome_text.cpp scenario.cpp scenarios/driver.cpp scenarios/waypoints.cpp
    scenarios/chase.cpp scenarios/light_change.cpp scenarios/light_hour.cpp
  KERNELS carpet.cpp sensor.cpp trace.cpp
  PUBLIC ocellus::core ocellus::field ocellus::robot
  PRIVATE ocellus::formats hwy::hwy nlohmann_json::nlohmann_json)
target_include_directories(ocellus_sim PRIVATE .)
# Without errno to set, square roots are single instructions. Without fused multiplication, every
# instruction set draws the same picture.
target_compile_options(ocellus_sim PRIVATE -fno-math-errno -ffp-contract=off)
