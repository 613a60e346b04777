#include "ocellus/embedded/network.hpp"
#include "ocellus/embedded/odometry.hpp"
#include "ocellus/embedded/planner.hpp"
#include "ocellus/embedded/reckoner.hpp"
#include "ocellus/embedded/slip_map.hpp"
#include "ocellus/embedded/wheel_pid.hpp"

template class ocellus::embedded::Kinematics<float>;
template class ocellus::embedded::Odometry<float>;
template ocellus::embedded::Wheel<float> ocellus::embedded::wheel_at(float, float);
template struct ocellus::embedded::Network<7, 20, 3>;
template struct ocellus::embedded::SlipMap<float>;
template class ocellus::embedded::WheelPid<float>;
template class ocellus::embedded::Planner<float>;
