#pragma once

namespace ocellus {

/// What is told of an overhead camera, since its frames cannot show it.
struct OverheadSetup {
  int id = 0;  ///< Its number in SSL packets.

  friend bool operator==(const OverheadSetup&, const OverheadSetup&) = default;
};

}  // namespace ocellus
