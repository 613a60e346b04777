#include "album.hpp"

#include <algorithm>

namespace ocellus::board {
namespace {

constexpr std::size_t kMostViews = 100;
constexpr std::size_t kMostScraps = 30;

/// Views beyond this are used with the corners that they showed at first.
constexpr std::size_t kMostFrameBytes = 200 << 20;

/// A board that has moved by less than this share of its width tells nothing new.
constexpr double kRepeat = 0.015;

}  // namespace

Vec2 Outline::direction(int i) { return towards(2 * std::numbers::pi * i / kDirections); }

void Outline::include(const Grid& grid) {
  for (int i = 0; i < kDirections; ++i) {
    const Vec2 way = direction(i);
    for (const BoardCorner& corner : grid) {
      reaches_[i] = std::max(reaches_[i], dot(way, corner.pixel));
    }
  }
}

bool Outline::contains(Vec2 pixel) const {
  for (int i = 0; i < kDirections; ++i) {
    if (dot(direction(i), pixel) > reaches_[i]) return false;
  }
  return true;
}

double Outline::distance_to(const Outline& other) const {
  double distance = 0;
  double width = 1;
  for (int i = 0; i < kDirections; ++i) {
    distance = std::max(distance, std::abs(reaches_[i] - other.reaches_[i]));
    width = std::max(width, reaches_[i] + reaches_[(i + kDirections / 2) % kDirections]);
  }
  return distance / width;
}

void Page::drop(Problem reason) {
  dropped = std::move(reason);
  frame = {};
  grids.clear();
}

Problem too_few_corners() {
  return {"too_few_corners", "no board was found, or too little of one"};
}

void Album::add(Page page) {
  const int number = static_cast<int>(pages_.size());
  page.has_board = !page.grids.empty() && is_substantial(page.grids.front(), board_);
  if (page.has_board) page.outline.include(page.grids.front());
  Page& added = pages_.emplace_back(std::move(page));

  std::size_t bytes = added.frame.values().size();
  for (const int other : live_) bytes += pages_[other].frame.values().size();
  if (bytes > kMostFrameBytes) added.frame = {};

  if (added.grids.empty()) return added.drop({"no_board", "no board was found"});
  if (!added.has_board) {
    const bool has_room = bytes < kMostFrameBytes / 2 && kept(false).size() < kMostScraps;
    if (!has_room || added.frame.empty()) return added.drop(too_few_corners());
  } else if (const Pair pair = nearest_to(number, kept(true)); pair.distance < kRepeat) {
    return added.drop(
        {"repeat", fmt::format("the board is where it was in {}", pages_[pair.second].name)});
  }
  live_.push_back(number);
  make_room();
}

std::vector<int> Album::kept(bool with_board) const {
  std::vector<int> numbers;
  std::ranges::copy_if(live_, std::back_inserter(numbers), [&](int number) {
    return !pages_[number].dropped && pages_[number].has_board == with_board;
  });
  return numbers;
}

Album::Pair Album::nearest_to(int number, const std::vector<int>& others) const {
  Pair nearest;
  for (const int other : others) {
    if (other == number || pages_[other].size != pages_[number].size) continue;
    const double distance = pages_[number].outline.distance_to(pages_[other].outline);
    if (distance < nearest.distance) nearest = {distance, number, other};
  }
  return nearest;
}

/// Of the two views that are most alike, the one with fewer corners goes.
void Album::make_room() {
  const std::vector<int> views = kept(true);
  if (views.size() <= kMostViews) return;
  Pair closest{.first = views.back(), .second = views.back()};
  for (const int view : views) {
    closest = std::ranges::min(closest, nearest_to(view, views), {}, &Pair::distance);
  }
  const int surplus = std::ranges::min(closest.first, closest.second, {},
                                       [&](int view) { return pages_[view].grids.front().size(); });
  pages_[surplus].drop(
      {"surplus", fmt::format("only the {} views that differ most are used", kMostViews)});
  std::erase(live_, surplus);
}

Size Album::settle_size() {
  std::vector<Size> sizes;
  for (const int view : kept(true)) sizes.push_back(pages_[view].size);
  if (sizes.empty()) return {};
  const Size usual =
      std::ranges::max(sizes, {}, [&](Size size) { return std::ranges::count(sizes, size); });
  for (const int number : live_) {
    const Size size = pages_[number].size;
    if (size == usual) continue;
    pages_[number].drop(
        {"other_size", fmt::format("it is {}x{}, and the others are {}x{}", size.width, size.height,
                                   usual.width, usual.height)});
  }
  return usual;
}

}  // namespace ocellus::board
