#pragma once

#include "ocellus/core/plane.hpp"
#include "ocellus/field/field.hpp"

namespace ocellus::tour {

/// How many of the cells that a tour saw of each class a table gives to each.
class Mixups {
 public:
  explicit Mixups(int labels) : cells_({labels, labels}) {}

  void add(Label truth, Label given, double cells) { cells_(truth, given) += cells; }

  /// The share of a class's cells that get the label `given`.
  [[nodiscard]] double share(Label truth, Label given) const {
    double all = 0;
    for (int label = 0; label < cells_.width(); ++label) all += cells_(truth, label);
    return all > 0 ? cells_(truth, given) / all : 0;
  }

  [[nodiscard]] double recall(Label label) const { return share(label, label); }

  [[nodiscard]] double precision(Label label) const {
    double all = 0;
    for (int truth = 0; truth < cells_.width(); ++truth) all += cells_(truth, label);
    return all > 0 ? cells_(label, label) / all : 1;
  }

 private:
  Plane<double> cells_;
};

}  // namespace ocellus::tour
