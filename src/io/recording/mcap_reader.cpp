#include "mcap_reader.hpp"

#include <zstd.h>

#include <array>

namespace ocellus::mcap {
namespace {

bool has_magic_at(std::istream& file, std::uint64_t offset) {
  std::string bytes(kMagic.size(), 0);
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(bytes.data(), std::ssize(bytes)) && bytes == kMagic;
}

tl::unexpected<Problem> damaged(std::string_view cause) {
  return fail("damaged_recording", "{}", cause);
}

}  // namespace

char* Reader::Buffer::with_room(std::size_t size) {
  if (size >= size_) bytes_ = std::make_unique_for_overwrite<char[]>(size_ = size + 1);
  return bytes_.get();
}

Result<Reader> Reader::open(std::unique_ptr<std::istream> file) {
  if (!has_magic_at(*file, 0)) return fail("not_a_recording", "it is not an MCAP recording");
  Reader reader;
  reader.size_ = file->seekg(0, std::ios::end).tellg();
  reader.offset_ = kMagic.size();
  reader.is_whole_ =
      reader.size_ > reader.offset_ && has_magic_at(*file, reader.size_ - kMagic.size());
  file->seekg(kMagic.size());
  reader.file_ = std::move(file);
  return reader;
}

// A power loss may leave zeros, or anything at all, after the last bytes that were synced.
std::optional<Record> Reader::read_record() {
  std::array<char, kRecordHead> head{};
  if (!file_->read(head.data(), head.size())) return std::nullopt;
  Fields fields({head.data(), head.size()});
  const Op op = fields.number<Op>();
  const auto length = fields.number<std::uint64_t>();
  if (op == Op::kInvalid || length > ZSTD_COMPRESSBOUND(kLargestChunk)) return std::nullopt;
  char* const content = stored_.with_room(length);
  if (!file_->read(content, static_cast<std::streamsize>(length))) return std::nullopt;
  offset_ += kRecordHead + length;
  return Record{op, {content, length}};
}

Result<Record> Reader::take_from_chunk() {
  const Op op = chunk_.number<Op>();
  const std::string_view content = chunk_.bytes(chunk_.number<std::uint64_t>());
  if (chunk_.sound() && op != Op::kInvalid) return Record{op, content};
  chunk_ = Fields();
  return damaged("a chunk holds something other than records");
}

Result<> Reader::unpack(std::string_view chunk) {
  Fields fields(chunk);
  fields.bytes(2 * sizeof(std::uint64_t));  // Its span of time.
  const auto size = fields.number<std::uint64_t>();
  const auto crc = fields.number<std::uint32_t>();
  const std::string_view compression = fields.text();
  std::string_view records = fields.bytes(fields.number<std::uint64_t>());
  if (!fields.sound()) return damaged("a chunk is shorter than it says");
  if (size > kLargestChunk) {
    return fail("too_large", "a chunk would unpack to {} MB, and {} are the most", size >> 20U,
                kLargestChunk >> 20U);
  }
  unpacked_ += size;
  if (compression == "zstd") {
    char* const room = expanded_.with_room(size);
    const std::size_t count = ZSTD_decompress(room, size, records.data(), records.size());
    if (ZSTD_isError(count) != 0) return damaged("a chunk is damaged");
    records = {room, count};
  } else if (compression == "lz4") {
    return fail("other_compression", "a chunk is packed with lz4, and only zstd is read");
  }
  if (records.size() != size || (crc != 0 && crc != checksum(records))) {
    return damaged("a chunk is damaged");
  }
  chunk_ = Fields(records);
  return {};
}

Result<std::optional<Record>> Reader::next() {
  if (!chunk_.rest().empty()) return take_from_chunk();
  if (has_ended_) return std::nullopt;
  const std::optional<Record> record = read_record();
  has_ended_ = !record || record->op == Op::kDataEnd || record->op == Op::kFooter;
  if (!record && is_whole_) return damaged("a record is damaged, and hides those after it");
  if (has_ended_) return std::nullopt;
  if (record->op != Op::kChunk) return record;

  const Result<> unpacked = unpack(record->content);
  if (unpacked) return record;
  // An index follows each chunk. Without one, this chunk was the last to be written.
  has_ended_ = !is_whole_ && unpacked.error().code == "damaged_recording" &&
               file_->peek() != static_cast<int>(Op::kMessageIndex);
  if (has_ended_) return std::nullopt;
  return fail(unpacked.error());
}

}  // namespace ocellus::mcap
