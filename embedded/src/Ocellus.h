#pragma once

// The Arduino library: the serial link, wheel kinematics and odometry.

#include "ocellus/embedded/link.hpp"
