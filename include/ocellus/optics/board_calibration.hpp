#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ocellus/core/executor.hpp"
#include "ocellus/optics/board.hpp"
#include "ocellus/optics/optics.hpp"

namespace ocellus {

struct UsedView {
  std::string name;
  std::vector<BoardCorner> corners;  ///< Numbered as by `find_board`.
  std::vector<Vec2> fitted;          ///< Where the model shows each of them.
  double rms_px = 0;
  double distance = 0;  ///< To the corners' middle, in squares.
};

struct DroppedView {
  std::string name;
  Problem reason;  ///< `no_board`, `too_few_corners`, `repeat`, `surplus`, `other_size`, `misfit`.
};

/// One model that was tried.
struct ModelTrial {
  std::string model;
  int parameters = 0;
  double left_out_px = 0;  ///< An RMS on views that it was not fitted to, with outliers capped.
};

struct BoardCalibration {
  Size size;
  Optics optics;
  BoardSize board;  ///< One less each way than was given, if that counted squares.

  int images = 0;
  int boards = 0;  ///< How many of the images show one.
  std::vector<UsedView> views;
  std::vector<DroppedView> dropped;
  int outliers = 0;  ///< Corners that were found in the views, but left out.

  double rms_px = 0;
  std::vector<ModelTrial> trials;  ///< The chosen one is first.
  double widest_angle = 0;         ///< Between the axis and any corner.
  double coverage = 0;  ///< The share of the frame's inscribed ellipse that corners surround.
  std::vector<Problem> problems;
};

/// Learns a lens or a mirror from pictures of a chessboard, with no first guess.
///
/// It keeps the hundred views that differ most, and a bounded amount of their pixels, so a video
/// may be of any length.
class BoardCalibrator {
 public:
  /// Each side of `board` is from `BoardSize::kFewest` to `kMost`.
  explicit BoardCalibrator(BoardSize board, Executor& executor = serial_executor());
  ~BoardCalibrator();

  void add(const ImageView& image, std::string name);

  /// Adds a view whose corners are known already.
  void add(Size size, std::vector<BoardCorner> corners, std::string name);

  /// Fails with `no_board`, `wrong_board`, `too_few_views`, `same_views`, `no_fit` or
  /// `undetermined`.
  [[nodiscard]] Result<BoardCalibration> finish() &&;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ocellus
