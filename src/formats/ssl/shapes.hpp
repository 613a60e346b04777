#pragma once

#include <array>
#include <string_view>

namespace ocellus {

/// The league's names for its lines, each at the number that stands for it in a packet. Left is -x,
/// and top is +y. A penalty area's sides are named as they are seen from the centre.
inline constexpr std::array<std::string_view, 14> kSslShapes{"Undefined",
                                                             "CenterCircle",
                                                             "TopTouchLine",
                                                             "BottomTouchLine",
                                                             "LeftGoalLine",
                                                             "RightGoalLine",
                                                             "HalfwayLine",
                                                             "CenterLine",
                                                             "LeftPenaltyStretch",
                                                             "RightPenaltyStretch",
                                                             "LeftFieldLeftPenaltyStretch",
                                                             "LeftFieldRightPenaltyStretch",
                                                             "RightFieldLeftPenaltyStretch",
                                                             "RightFieldRightPenaltyStretch"};

}  // namespace ocellus
