#pragma once

#include <array>
#include <string>
#include <vector>

#include "grid.hpp"
#include "ocellus/optics/board_calibration.hpp"

namespace ocellus::board {

/// A convex outline, as how far it reaches in each of several directions.
class Outline {
 public:
  Outline() { reaches_.fill(-HUGE_VAL); }

  void include(const Grid& grid);
  [[nodiscard]] bool contains(Vec2 pixel) const;

  /// How far it is from another at most, as a share of its own width.
  [[nodiscard]] double distance_to(const Outline& other) const;

 private:
  static constexpr int kDirections = 16;
  [[nodiscard]] static Vec2 direction(int i);

  std::array<double, kDirections> reaches_{};
};

/// One image, and what was found in it.
struct Page {
  std::string name;
  Size size;
  Gray frame;               ///< Empty if it was never given, or there was no room for it.
  std::vector<Grid> grids;  ///< As from `find_grids`.

  bool has_board = false;  ///< Enough of one to fit a lens to.
  Outline outline;
  std::optional<Problem> dropped;

  /// Frees all but its name.
  void drop(Problem reason);
};

/// Every image so far. All but a bounded number of them are dropped as they come.
class Album {
 public:
  explicit Album(BoardSize board) : board_(board) {}

  void add(Page page);

  /// Drops pages whose size is not the usual one, and returns that.
  Size settle_size();

  [[nodiscard]] std::vector<Page>& pages() { return pages_; }
  [[nodiscard]] const std::vector<Page>& pages() const { return pages_; }

  /// The numbers of the pages that are not dropped, and have a board or only scraps of one.
  [[nodiscard]] std::vector<int> kept(bool with_board) const;

 private:
  struct Pair {
    double distance = HUGE_VAL;
    int first = 0;
    int second = 0;
  };
  [[nodiscard]] Pair nearest_to(int number, const std::vector<int>& others) const;
  void make_room();

  BoardSize board_;
  std::vector<Page> pages_;
  std::vector<int> live_;
};

/// Why a page with scraps of a pattern is of no use.
[[nodiscard]] Problem too_few_corners();

}  // namespace ocellus::board
