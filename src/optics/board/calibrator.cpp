#include <algorithm>
#include <numeric>

#include "checks.hpp"
#include "choice.hpp"
#include "completion.hpp"
#include "detect.hpp"
#include "first_guess.hpp"
#include "ocellus/optics/board_calibration.hpp"

namespace ocellus {
namespace board {
namespace {

/// Frames wait until each thread has a few, or until they hold this many pixels.
constexpr std::size_t kMostWaitingPixels = 32 << 20;

// A corner or a view is left out only if it is both this far off, and this many times the median.
constexpr double kOutlierPx = 1;
constexpr double kOutlierTimes = 8;
constexpr double kMisfitPx = 0.75;
constexpr double kMisfitTimes = 5;

/// The steps from an album to a calibration.
class Fitting {
 public:
  Fitting(Album& album, BoardSize board, Executor& executor)
      : album_(album), executor_(executor), result_{.size = album.settle_size(), .board = board} {}

  Result<BoardCalibration> run() {
    auto shots = first_shots();
    if (!shots) return fail(shots.error());
    Bundle bundle = first_fit(result_.size, std::move(*shots), executor_);
    look_again(bundle);
    result_.board = true_size(bundle.shots, result_.board, result_.problems);
    for (Shot& shot : bundle.shots) trim(shot.corners, result_.board);
    recover_boards(bundle);

    choose(bundle);
    look_again(bundle);
    drop_misfits(bundle);
    if (auto enough = check_count(album_, bundle.shots.size()); !enough) {
      return fail(enough.error());
    }
    drop_outliers(bundle);
    adjust(bundle, Free::kBoth, {4 * loss_for(bundle).scale});

    describe(bundle);
    return check_fit(bundle, result_).map([&] { return std::move(result_); });
  }

 private:
  [[nodiscard]] Page& page_of(const Shot& shot) const { return album_.pages()[shot.view]; }

  Result<std::vector<Shot>> first_shots() {
    std::vector<Shot> shots;
    for (const int view : album_.kept(true)) {
      shots.push_back({view, album_.pages()[view].grids.front()});
    }
    return check_board(album_, shots, result_.board)
        .and_then([&] { return check_count(album_, shots.size()); })
        .map([&] {
          for (Shot& shot : shots) trim(shot.corners, result_.board);
          return std::move(shots);
        });
  }

  void look_again(Bundle& bundle) {
    const RobustLoss loss = loss_for(bundle);
    executor_.for_each(static_cast<int>(bundle.shots.size()), [&](int i) {
      Shot& shot = bundle.shots[i];
      const Gray& frame = page_of(shot).frame;
      if (!frame.empty()) complete(pyramid_of(frame), bundle.lens, result_.board, loss, shot);
    });
    adjust(bundle, Free::kBoth, loss, {.tolerance = 1e-3});
  }

  /// With the lens known, a single square tells where the rest of its board must be.
  void recover_boards(Bundle& bundle) {
    const RobustLoss loss = loss_for(bundle);
    const std::vector<int> views = album_.kept(false);
    std::vector<Shot> best(views.size());
    executor_.for_each(static_cast<int>(views.size()), [&](int i) {
      const Page& page = album_.pages()[views[i]];
      const Pyramid pyramid = pyramid_of(page.frame);
      best[i].view = views[i];
      for (const Grid& grid : page.grids) {
        Shot shot{views[i], grid};
        trim(shot.corners, result_.board);
        seat(bundle.lens, shot, loss);
        complete(pyramid, bundle.lens, result_.board, loss, shot);
        if (shot.corners.size() > best[i].corners.size()) best[i] = std::move(shot);
      }
    });
    for (Shot& shot : best) {
      Page& page = page_of(shot);
      page.has_board = is_substantial(shot.corners, result_.board);
      if (page.has_board) {
        bundle.shots.push_back(std::move(shot));
      } else {
        page.drop(too_few_corners());
      }
    }
  }

  /// Takes out the shots that disagree with the rest, and returns them.
  std::vector<Shot> take_misfits(Bundle& bundle) {
    // Under an ever stricter loss the lens sides with the views that agree.
    for (int round = 0; round < 3; ++round) {
      const RobustLoss strict{loss_for(bundle).scale / 3};
      seat_all(bundle, strict, executor_);
      adjust(bundle, Free::kBoth, strict, {.tolerance = 1e-3});
      if (loss_for(bundle).scale / 3 > 0.9 * strict.scale) break;
    }
    const Optics optics = bundle.lens.optics();
    const double limit = std::max(kMisfitPx, kMisfitTimes * usual_error_of(bundle));
    const auto misfits = std::ranges::stable_partition(bundle.shots, [&](const Shot& shot) {
      return median_of(errors_of(optics, shot)) <= limit;
    });
    std::vector<Shot> taken(misfits.begin(), misfits.end());
    bundle.shots.erase(misfits.begin(), misfits.end());
    return taken;
  }

  /// Views that the general model misses have no say in the choice, but are tried again after it.
  void choose(Bundle& bundle) {
    std::vector<Shot> doubted = take_misfits(bundle);
    result_.trials = choose_model(bundle, executor_);
    for (Shot& shot : doubted) {
      seat(bundle.lens, shot, loss_for(bundle));
      bundle.shots.push_back(std::move(shot));
    }
    std::ranges::sort(bundle.shots, {}, &Shot::view);
  }

  void drop_misfits(Bundle& bundle) {
    for (const Shot& shot : take_misfits(bundle)) {
      const double error = median_of(errors_of(bundle.lens.optics(), shot));
      const std::string fault =
          error < kLostPx
              ? fmt::format(
                    "its corners are {:.1f} px from the model, against {:.2f} px in the others",
                    error, usual_error_of(bundle))
              : "its corners lie beyond the model that fits the others";
      page_of(shot).drop(
          {"misfit", fault + ": was the board bent or moving, or the camera changed?"});
    }
  }

  void drop_outliers(Bundle& bundle) {
    const Optics optics = bundle.lens.optics();
    const double usual = usual_error_of(bundle);
    for (Shot& shot : bundle.shots) {
      const std::vector<double> errors = errors_of(optics, shot);
      const double limit = std::max(kOutlierPx, kOutlierTimes * std::max(usual, median_of(errors)));
      Grid good;
      for (std::size_t i = 0; i < errors.size(); ++i) {
        if (errors[i] <= limit) good.push_back(shot.corners[i]);
      }
      result_.outliers += static_cast<int>(errors.size() - good.size());
      shot.corners = std::move(good);
    }
  }

  [[nodiscard]] UsedView used_view(const Shot& shot) const {
    Grid numbered = shot.corners;
    renumber(numbered, result_.board);
    std::vector<std::size_t> order(numbered.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return reading_order(numbered[i]); });
    UsedView view{.name = page_of(shot).name,
                  .rms_px = rms_of(errors_of(result_.optics, shot)),
                  .distance = norm(shot.pose(middle_of(shot.corners)))};
    for (const std::size_t i : order) {
      view.corners.push_back(numbered[i]);
      view.fitted.push_back(
          pixel_of(result_.optics, shot.pose(shot.corners[i].place())).value_or(Vec2{}));
    }
    return view;
  }

  void describe(const Bundle& bundle) {
    result_.optics = bundle.lens.optics();
    result_.rms_px = rms_of(errors_of(result_.optics, bundle.shots));
    result_.widest_angle = widest_angle_of(bundle);
    for (const Shot& shot : bundle.shots) result_.views.push_back(used_view(shot));
    for (const Page& page : album_.pages()) {
      ++result_.images;
      result_.boards += page.has_board;
      if (page.dropped) result_.dropped.push_back({page.name, *page.dropped});
    }
  }

  Album& album_;
  Executor& executor_;
  BoardCalibration result_;
};

}  // namespace
}  // namespace board

struct BoardCalibrator::State {
  BoardSize board;
  Executor& executor;
  board::Album album{board};
  std::vector<board::Page> waiting;

  void search_waiting() {
    executor.for_each(static_cast<int>(waiting.size()), [&](int i) {
      board::Pyramid pyramid = board::pyramid_of(std::move(waiting[i].frame));
      waiting[i].grids = board::find_grids(pyramid, board);
      waiting[i].frame = std::move(pyramid.front());
    });
    for (board::Page& page : waiting) album.add(std::move(page));
    waiting.clear();
  }
};

BoardCalibrator::BoardCalibrator(BoardSize board, Executor& executor)
    : state_(std::make_unique<State>(State{board, executor})) {}

BoardCalibrator::~BoardCalibrator() = default;

void BoardCalibrator::add(const ImageView& image, std::string name) {
  std::vector<board::Page>& waiting = state_->waiting;
  waiting.push_back({std::move(name), image.size, board::to_gray(image)});
  std::size_t pixels = 0;
  for (const board::Page& page : waiting) pixels += page.frame.values().size();
  if (std::ssize(waiting) >= 4 * state_->executor.threads() ||
      pixels >= board::kMostWaitingPixels) {
    state_->search_waiting();
  }
}

void BoardCalibrator::add(Size size, std::vector<BoardCorner> corners, std::string name) {
  state_->search_waiting();
  state_->album.add({.name = std::move(name), .size = size, .grids = {std::move(corners)}});
}

Result<BoardCalibration> BoardCalibrator::finish() && {
  state_->search_waiting();
  return board::Fitting(state_->album, state_->board, state_->executor).run();
}

}  // namespace ocellus
