#pragma once

#include "ocellus/embedded/kinematics.hpp"

namespace ocellus {
namespace embedded {

#ifndef __AVR__
using std::atan2;
using std::floor;
using std::sqrt;
#endif

constexpr int kSlipNodes = 64;

/// What to command for each metre a second that is wanted in one direction.
template <class Real>
struct SlipNode {
  Real along;
  Real across;  ///< To the left of the direction wanted.
  Real spin;    ///< It cancels the turning that nobody asked for.
};

/// A ring of nodes, evenly spaced counter-clockwise from forward: the inverse of how a robot slips
/// (Prueter, Salomon and Golatowski, 2007). It is an aggregate, so a constant one stays in flash.
template <class Real>
struct SlipMap {
  Array<SlipNode<Real>, kSlipNodes> nodes;
  Real spin_gain;
  uint64_t known;  ///< A bit for each node whose direction was driven. The rest correct nothing.

  /// The map that changes no command.
  static SlipMap identity() {
    SlipMap map{};
    for (int i = 0; i < kSlipNodes; ++i) map.nodes[i].along = 1;
    map.spin_gain = 1;
    return map;
  }

  static Real direction_of(int node) { return Real(node) * spacing(); }

  bool knows_node(int node) const { return ((known >> node) & 1U) != 0; }

  /// Whether the node nearest to a direction was learned.
  bool knows(Real direction) const { return knows_node(node_below(place(direction) + Real(0.5))); }

  /// The command that makes the robot move at `wanted`.
  Twist<Real> corrected(Twist<Real> wanted) const {
    const Real at = place(atan2(wanted.left, wanted.forward));
    const int below = node_below(at);
    const SlipNode<Real>& a = nodes[below];
    const SlipNode<Real>& b = nodes[(below + 1) % kSlipNodes];
    const Real share = at - floor(at);
    const Real along = a.along + share * (b.along - a.along);
    const Real across = a.across + share * (b.across - a.across);
    const Real speed = sqrt(wanted.forward * wanted.forward + wanted.left * wanted.left);
    return {along * wanted.forward - across * wanted.left,
            along * wanted.left + across * wanted.forward,
            spin_gain * wanted.spin + speed * (a.spin + share * (b.spin - a.spin))};
  }

 private:
  static Real spacing() { return Real(6.28318530717958648) / kSlipNodes; }

  /// In nodes, and positive. What is not a number has the first node's place.
  static Real place(Real direction) {
    const Real nodes_on = remainder(direction / spacing(), Real(kSlipNodes)) + kSlipNodes;
    return nodes_on > 0 ? nodes_on : 0;
  }
  static int node_below(Real at) { return static_cast<int>(at) % kSlipNodes; }
};

}  // namespace embedded
}  // namespace ocellus
