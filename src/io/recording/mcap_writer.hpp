#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "mcap.hpp"
#include "ocellus/formats/recorded.hpp"

struct ZSTD_CCtx_s;

namespace ocellus::mcap {

/// Makes the bytes of an indexed MCAP file with zstd chunks, in the order in which they are
/// written. The file can be read from its start wherever it is cut off.
class Writer {
 public:
  /// A channel's id is its place among the topics.
  explicit Writer(std::span<const Topic> topics);

  void add(const Message& message);

  /// How much has been added since `flush`.
  [[nodiscard]] std::size_t pending() const { return chunk_.size(); }

  /// Ends the chunk, and hands over the bytes that are due. They last until the next call.
  [[nodiscard]] std::string_view flush();

  /// The same, with the file's end.
  [[nodiscard]] std::string_view finish();

 private:
  struct Span {
    std::uint64_t start = UINT64_MAX;
    std::uint64_t end = 0;
  };

  void end_chunk();

  std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> zstd_;
  std::uint32_t channel_count_;
  std::string channels_;
  std::string due_;
  std::uint64_t offset_ = 0;  // In the file, of `due_`.

  std::string chunk_;
  std::string packed_;
  Span chunk_span_;
  std::map<std::uint16_t, std::string> message_indexes_;

  Span file_span_;
  std::string chunk_indexes_;
  std::uint32_t chunk_count_ = 0;
  std::map<std::uint16_t, std::uint64_t> counts_;
};

}  // namespace ocellus::mcap
