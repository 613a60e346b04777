#pragma once

// The Arduino library: the serial link, wheel kinematics and odometry. A 32-bit board also gets the
// slip map, dead reckoning with its network, and the planner.

#include "ocellus/embedded/link.hpp"
#include "ocellus/embedded/wheel_pid.hpp"

#ifndef __AVR__
#include "ocellus/embedded/planner.hpp"
#include "ocellus/embedded/reckoner.hpp"
#include "ocellus/embedded/slip_map.hpp"
#endif
