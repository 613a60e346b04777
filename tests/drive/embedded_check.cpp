#include "ocellus/embedded/odometry.hpp"

template class ocellus::embedded::Kinematics<float>;
template class ocellus::embedded::Odometry<float>;
template ocellus::embedded::Wheel<float> ocellus::embedded::wheel_at(float, float);
