#include "choice.hpp"

#include <algorithm>

namespace ocellus::board {
namespace {

constexpr int kFolds = 4;

/// What a model must gain on the one before it: more terms behave worse where no board was shown.
constexpr double kHandicap = 0.003;

constexpr MinimiseOptions kFromAfar{.most_steps = 30, .tolerance = 1e-4};
constexpr MinimiseOptions kFromNearby{.most_steps = 5, .tolerance = 2e-3};

struct Trial {
  Bundle bundle;
  double left_out_px = 0;
  double score = 0;
};

/// Each view that is left out gets a pose of its own, but has no say in the lens.
double error_left_out(const Bundle& bundle, RobustLoss loss) {
  const int folds = std::min<int>(kFolds, bundle.shots.size());
  std::vector<double> errors;
  for (int fold = 0; fold < folds; ++fold) {
    Bundle kept{bundle.lens};
    Bundle left{bundle.lens};
    for (int i = 0; const Shot& shot : bundle.shots) {
      (i++ % folds == fold ? left : kept).shots.push_back(shot);
    }
    adjust(kept, Free::kBoth, loss, kFromNearby);
    left.lens = kept.lens;
    adjust(left, Free::kPoses, loss, kFromNearby);
    for (const double error : errors_of(left.lens.optics(), left.shots)) {
      errors.push_back(std::min(error, 2 * loss.scale));
    }
  }
  return rms_of(errors);
}

}  // namespace

double widest_angle_of(const Bundle& bundle) {
  double least_cosine = 1;
  for (const Shot& shot : bundle.shots) {
    for (const BoardCorner& corner : shot.corners) {
      least_cosine = std::min(least_cosine, unit(shot.pose(corner.place())).z);
    }
  }
  return std::acos(std::max(least_cosine, -1.0));
}

std::vector<ModelTrial> choose_model(Bundle& bundle, Executor& executor) {
  const RobustLoss loss = loss_for(bundle);
  const double widest = widest_angle_of(bundle);
  std::vector<Trial> trials;
  for (const Model& model : candidate_models()) {
    if (widest <= model.family->widest_angle) {
      trials.push_back({{bundle.lens.as(model), bundle.shots}});
    }
  }
  executor.for_each(static_cast<int>(trials.size()), [&](int i) {
    Bundle& trial = trials[i].bundle;
    adjust(trial, Free::kLens, loss_for(trial), kFromNearby);
    adjust(trial, Free::kBoth, loss, kFromAfar);
    trials[i].left_out_px = error_left_out(trial, loss);
    trials[i].score = trials[i].left_out_px * (1 + kHandicap * i);
  });
  std::ranges::stable_sort(trials, {}, &Trial::score);
  bundle = trials.front().bundle;

  std::vector<ModelTrial> table;
  table.reserve(trials.size());
  for (const Trial& trial : trials) {
    const Lens& lens = trial.bundle.lens;
    table.push_back(
        {std::string(name_of(lens.optics())), lens.model().parameters(), trial.left_out_px});
  }
  return table;
}

}  // namespace ocellus::board
