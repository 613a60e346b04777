#include "segment/band.hpp"

#include "ocellus/core/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "segment/band.cpp"
#include <hwy/foreach_target.h>

#include "segment/bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace ocellus::segment::HWY_NAMESPACE {
namespace {

// The steps are kept out of line, so that each loop has all the registers to itself.

/// A bit for each pixel of a block whose label has any of `label_bits`.
HWY_INLINE Bits labelled_bits(const Label* labels, Bytes label_bits) {
  Bits blank = 0;
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    const Bytes label = hn::And(hn::Load(kBytes, labels + i), label_bits);
    blank |= bits_of(hn::Eq(label, hn::Zero(kBytes))) << i;
  }
  return ~blank;
}

HWY_INLINE Bits equal_bits(const Label* labels, const Label* others) {
  Bits equal = 0;
  for (std::size_t i = 0; i < kBlock; i += kLanes) {
    equal |= bits_of(hn::Eq(hn::Load(kBytes, labels + i), hn::LoadU(kBytes, others + i))) << i;
  }
  return equal;
}

/// Lists the blocks that hold a run or its end.
HWY_NOINLINE BlockList find_labelled(Band& band, const Strip strip, const Selection& selection) {
  Bits* bits = band.blocks.labelled.data() + strip.pitch() / kBlock;
  const Bytes label_mask = hn::Set(kBytes, selection.label_bits);
  const std::size_t row_blocks = blocks_in(band.width);
  BlockList list;
  for (int row = 0; row < strip.rows; ++row) {
    const Bits* visible = selection.visibility.row(strip.top + row);
    Bits carry = 0;
    for (std::size_t i = 0, block = row * strip.pitch() / kBlock; i < row_blocks; ++i, ++block) {
      const Bits labelled = labelled_bits(strip.labels + block * kBlock, label_mask) & visible[i];
      bits[block] = labelled;
      list.add_if((labelled | carry) != 0, block);
      carry = labelled >> 63U;
    }
  }
  return list;
}

/// Marks where runs start, and one pixel for each pair of a run and a run above that it touches:
/// the pixel at which the later of the two starts. Numbers the runs from `next_run` on, and lists
/// the blocks in which anything happens.
///
/// On the way it drops lone pixels, which are many of the runs in speckle, if they are too small
/// and the rows above and below are at hand.
HWY_NOINLINE BlockList find_edges(Band& band, const Strip strip, const BlockList& labelled,
                                  int min_area, RunId& next_run) {
  Blocks& blocks = band.blocks;
  const std::size_t pitch = strip.pitch();
  const int first_sifted_row = strip.top == band.top ? 1 : 0;
  const int sifted_rows = min_area > 1 ? std::max(strip.rows - 1 - first_sifted_row, 0) : 0;
  const std::size_t first_sifted = first_sifted_row * pitch / kBlock;
  const std::size_t sifted = sifted_rows * pitch / kBlock;

  RunId last_run = next_run - 1;
  BlockList list;
  for (const std::size_t index : labelled.all()) {
    const Label* labels = strip.labels + index * kBlock;
    const std::size_t above = index;
    const std::size_t block = index + pitch / kBlock;
    const Bits like_left = equal_bits(labels, labels - 1);
    const Bits like_above = equal_bits(labels, labels - pitch);
    Bits here = blocks.labelled[block];
    if (index - first_sifted < sifted) {
      here &= like_left | like_above | equal_bits(labels, labels + 1) |
              equal_bits(labels, labels + pitch);
    }
    // No bit crosses from row to row, since the last pixel of the last block is never visible.
    const Bits left = here << 1U | blocks.labelled[block - 1] >> 63U;
    const Bits continued = here & left & like_left;
    const Bits starts = here & ~continued;
    const Bits stops = left & ~continued;
    const Bits touches =
        here & blocks.labelled[above] & like_above & (starts | blocks.starts[above]);
    blocks.labelled[block] = here;
    blocks.starts[block] = starts;
    blocks.stops[block] = stops;
    blocks.touches[block] = touches;
    blocks.last_run[block] = last_run;
    last_run += hwy::PopCount(starts);
    list.add_if((starts | stops | touches) != 0, index);
  }
  next_run = last_run + 1;
  return list;
}

/// Turns those bits into positions, and returns the number of contacts.
HWY_NOINLINE std::size_t list_edges(const Band& band, const Strip strip, RunId first,
                                    const BlockList& list) {
  const Blocks& blocks = band.blocks;
  Position* begins = band.begins.data() + first;
  Position* ends = band.ends.data() + first;
  Position* contacts = band.contacts.data();
  for (const std::size_t index : list.all()) {
    const std::size_t block = index + strip.pitch() / kBlock;
    const std::size_t starts = hwy::PopCount(blocks.starts[block]);
    const std::size_t stops = hwy::PopCount(blocks.stops[block]);
    const std::size_t touches = hwy::PopCount(blocks.touches[block]);
    const bool few = std::max({starts, stops, touches}) <= kFewBits;
    list_bits(blocks.starts[block], few, index * kBlock, std::exchange(begins, begins + starts));
    list_bits(blocks.stops[block], few, index * kBlock, std::exchange(ends, ends + stops));
    list_bits(blocks.touches[block], few, index * kBlock,
              std::exchange(contacts, contacts + touches));
  }
  return contacts - band.contacts.data();
}

/// The run that covers a position, in the given block of its column.
HWY_INLINE RunId run_at(const Blocks& blocks, std::size_t block, std::size_t position) {
  return blocks.last_run[block] + hwy::PopCount(blocks.starts[block] << (~position % kBlock));
}

/// Links each run to one above it. Where it touches more, they meet; returns how often.
HWY_NOINLINE std::size_t link_runs(const Band& band, const Strip strip, RunId first,
                                   std::size_t contact_count) {
  const Blocks& blocks = band.blocks;
  RunId* run_above = band.run_above.data();
  Band::Pair* meetings = band.meetings.data();
  RunId last_run = 0;
  RunId last_above = 0;
  for (const std::size_t position : std::span(band.contacts.data(), contact_count)) {
    const RunId run = run_at(blocks, position / kBlock + strip.pitch() / kBlock, position);
    const RunId above = run_at(blocks, position / kBlock, position);
    run_above[run - first] = above;
    *meetings = {last_above, above};
    meetings += std::size_t{run == last_run};
    last_run = run;
    last_above = above;
  }
  return meetings - band.meetings.data();
}

/// Gives each run the part of the run above it, or a new one.
HWY_NOINLINE void assign_parts(Band& band, const Strip strip, RunId first, RunId end) {
  const PartId old_count = band.part_count;
  PartId* part_of = band.part_of.data();
  RunId* run_above = band.run_above.data();
  RunId* births = band.births.data();
  PartId count = old_count;
  for (RunId run = first; run < end; ++run) {
    const RunId above = std::exchange(*run_above++, 0);
    part_of[run] = std::min(part_of[above], count);  // Run 0 has `kNoPart`.
    births[count - old_count] = run;
    count += PartId{above == 0};
  }

  Part* parts = band.parts.reserve(count, old_count);
  PartId* parents = band.parents.reserve(count, old_count);
  const Position* begins = band.begins.data();
  for (PartId part = old_count; part < count; ++part) {
    const std::size_t position = begins[*births++];
    parts[part] = {.left = UINT32_MAX,
                   .top = static_cast<std::uint16_t>(strip.y_of(position)),
                   .label = strip.labels[position]};
    parents[part] = part;
  }
  band.part_count = count;
}

/// Most runs that meet are known to belong together, having only gone round a hole.
HWY_NOINLINE void unite_parts(const Band& band, std::size_t meeting_count) {
  const PartId* part_of = band.part_of.data();
  PartId* parents = band.parents.data();
  Band::Pair* meetings = band.meetings.data();
  std::size_t count = 0;
  for (const auto [a, b] : std::span(meetings, meeting_count)) {
    const Band::Pair parts = {parents[part_of[a]], parents[part_of[b]]};
    meetings[count] = parts;
    count += std::size_t{parts.a != parts.b};
  }
  for (const auto [a, b] : std::span(meetings, count)) unite(parents, a, b);
}

HWY_NOINLINE void add_runs(const Band& band, const Strip strip, RunId first, RunId end_run) {
  const Position* begins = band.begins.data();
  const Position* ends = band.ends.data();
  const PartId* part_of = band.part_of.data();
  Part* parts = band.parts.data();
  for (std::size_t run = first; run < end_run; ++run) {
    const std::uint64_t one_and_y = Part::kUnitArea + strip.y_of(begins[run]);
    const std::uint64_t begin = strip.x_of(begins[run]);
    const std::uint64_t end = strip.x_of(ends[run]);
    Part& part = parts[part_of[run]];
    part.area_and_sum_y += (end - begin) * one_and_y;
    part.twice_sum_x += (end - begin) * (begin + end - 1);
    part.left = std::min<std::uint32_t>(part.left, begin);
    part.end = std::max<std::uint32_t>(part.end, end);
    part.bottom = static_cast<std::uint16_t>(one_and_y);
  }
}

void trace_strip(Band& band, int index, const Selection& selection) {
  const Strip strip = band.strip(index);
  const RunId first = band.strip_starts[index];
  RunId end = first;
  const BlockList list =
      find_edges(band, strip, find_labelled(band, strip, selection), selection.min_area, end);
  band.strip_starts[index + 1] = end;

  band.begins.reserve(end + kBlock, first);
  band.ends.reserve(end + kBlock, first);
  band.part_of.reserve(end, first);
  const std::size_t meeting_count =
      link_runs(band, strip, first, list_edges(band, strip, first, list));
  assign_parts(band, strip, first, end);
  unite_parts(band, meeting_count);
  add_runs(band, strip, first, end);

  // The last row becomes the one above the next strip.
  const std::size_t last_row = strip.rows * strip.pitch();
  std::copy_n(band.labels.data() + last_row, band.width, band.labels.data());
  const auto lift = [&](auto& values) {
    std::copy_n(&values[last_row / kBlock], blocks_in(band.width), values.begin());
  };
  lift(band.blocks.labelled);
  lift(band.blocks.starts);
  lift(band.blocks.last_run);
}

}  // namespace
}  // namespace ocellus::segment::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ocellus::segment {

HWY_EXPORT(trace_strip);

void Band::start(int row_width, int first_row, int end_row) {
  const std::size_t pitch = std::size_t{1} << Strip::shift_for(row_width);
  if (row_width != width || strip_rows == 0) {
    width = row_width;
    strip_rows = Strip::rows_for(width);
    shift = Strip::shift_for(width);
    const std::size_t positions = (strip_rows + 1) * pitch;
    const std::size_t most_runs = static_cast<std::size_t>(strip_rows) * width;
    std::fill_n(labels.reserve(positions), positions, kUnknown);
    blocks.labelled = {};
    std::fill_n(run_above.reserve(most_runs), most_runs, 0);
    contacts.reserve(most_runs + kBlock);
    meetings.reserve(most_runs);
    births.reserve(most_runs);
  }
  std::fill_n(blocks.labelled.begin(), pitch / kBlock, 0);

  top = first_row;
  end = end_row;
  const std::size_t pixels = static_cast<std::size_t>(width) * (end - top);
  strip_starts.reserve(strip_count() + 1)[0] = 1;
  for (auto* positions : {&begins, &ends}) positions->reserve(pixels / kPixelsPerRun + kBlock);
  part_of.reserve(pixels / kPixelsPerRun + 1)[0] = kNoPart;
  parts.reserve(pixels / kPixelsPerPart);
  parents.reserve(pixels / kPixelsPerPart);
  part_count = 0;
}

void Band::trace(const Selection& selection, FunctionRef<void(const Strip&)> fill) {
  for (int index = 0, count = strip_count(); index < count; ++index) {
    fill(strip(index));
    HWY_DYNAMIC_DISPATCH(trace_strip)(*this, index, selection);
  }
}

std::pair<RunId, RunId> Band::runs_in(int y) const {
  const int index = (y - top) / strip_rows;
  const Strip rows = strip(index);
  const auto found = std::ranges::equal_range(
      &begins[strip_starts[index]], &begins[strip_starts[index + 1]], static_cast<std::size_t>(y),
      {}, [&](Position position) { return rows.y_of(position); });
  return {found.begin() - begins.data(), found.end() - begins.data()};
}

}  // namespace ocellus::segment
#endif
