#include "mcap_writer.hpp"

#include <zstd.h>

#include <concepts>
#include <new>

namespace ocellus::mcap {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr std::string_view kCompression = "zstd";

/// Bytes with no length before them.
struct Bare {
  std::string_view bytes;
};

void put(std::string& out, std::unsigned_integral auto number) {
  for (std::size_t i = 0; i < sizeof number; ++i) out += static_cast<char>(U64{number} >> 8 * i);
}

void put(std::string& out, Bare bare) { out += bare.bytes; }

// Strings, arrays and maps alike.
void put(std::string& out, std::string_view bytes) {
  put(out, static_cast<U32>(bytes.size()));
  out += bytes;
}

void put_all(std::string& out, const auto&... fields) { (put(out, fields), ...); }

void put_record(std::string& out, Op op, const auto&... fields) {
  put_all(out, static_cast<std::uint8_t>(op), U64{0});
  const std::size_t start = out.size();
  put_all(out, fields...);
  std::string length;
  put(length, U64{out.size() - start});
  out.replace(start - length.size(), length.size(), length);
}

}  // namespace

Writer::Writer(std::span<const Topic> topics)
    : zstd_(ZSTD_createCCtx(), ZSTD_freeCCtx), channel_count_(topics.size()) {
  if (!zstd_) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, 1);
  // It stands in for MCAP's optional CRC, at a small part of the cost.
  ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_checksumFlag, 1);
  for (U16 id = 0; const Topic& topic : topics) {
    put_record(channels_, Op::kChannel, id++, U16{0}, topic.name, topic.encoding, "");
  }
}

void Writer::add(const Message& message) {
  put_all(message_indexes_[message.channel], message.time, U64{chunk_.size()});
  put_record(chunk_, Op::kMessage, message.channel, message.sequence, message.time, message.time,
             Bare{message.data});
  ++counts_[message.channel];
  for (Span* const span : {&chunk_span_, &file_span_}) {
    *span = {std::min(span->start, message.time), std::max(span->end, message.time)};
  }
}

void Writer::end_chunk() {
  packed_.resize(std::max(packed_.size(), ZSTD_compressBound(chunk_.size())));
  const U64 packed_size =
      ZSTD_compress2(zstd_.get(), packed_.data(), packed_.size(), chunk_.data(), chunk_.size());
  // With room for the worst case, nothing else can go wrong.
  if (ZSTD_isError(packed_size) != 0) throw std::bad_alloc();

  const auto here = [&] { return U64{offset_ + due_.size()}; };
  const U64 chunk_start = here();
  put_record(due_, Op::kChunk, chunk_span_.start, chunk_span_.end, U64{chunk_.size()}, U32{0},
             kCompression, packed_size, Bare{{packed_.data(), packed_size}});
  const U64 chunk_end = here();
  std::string index_offsets;
  for (const auto& [channel, entries] : message_indexes_) {
    put_all(index_offsets, channel, here());
    put_record(due_, Op::kMessageIndex, channel, entries);
  }
  put_record(chunk_indexes_, Op::kChunkIndex, chunk_span_.start, chunk_span_.end, chunk_start,
             chunk_end - chunk_start, index_offsets, here() - chunk_end, kCompression, packed_size,
             U64{chunk_.size()});
  ++chunk_count_;
  chunk_.clear();
  chunk_span_ = {};
  message_indexes_.clear();
}

std::string_view Writer::flush() {
  offset_ += due_.size();
  due_.clear();
  if (offset_ == 0) {
    due_ = kMagic;
    put_record(due_, Op::kHeader, "", "ocellus");
    due_ += channels_;
  }
  if (!chunk_.empty()) end_chunk();
  return due_;
}

std::string_view Writer::finish() {
  std::ignore = flush();
  put_record(due_, Op::kDataEnd, U32{0});

  const std::size_t summary_start = due_.size();
  U64 total = 0;
  std::string counts;
  for (const auto& [channel, count] : counts_) {
    put_all(counts, channel, count);
    total += count;
  }
  due_ += channels_;
  put_record(due_, Op::kStatistics, total, U16{0}, channel_count_, U32{0}, U32{0}, chunk_count_,
             std::min(file_span_.start, file_span_.end), file_span_.end, counts);
  due_ += chunk_indexes_;
  put_record(due_, Op::kFooter, U64{offset_ + summary_start}, U64{0}, U32{0});
  // The footer's last field is the checksum of all of the summary before it.
  due_.resize(due_.size() - sizeof(U32));
  put_all(due_, checksum(std::string_view(due_).substr(summary_start)), Bare{kMagic});
  return due_;
}

}  // namespace ocellus::mcap
