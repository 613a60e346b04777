#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>

namespace ocellus::segment {

/// Room for plain values, aligned to a cache line. It never shrinks, and unlike a vector it is not
/// filled: spare room costs no memory, and a loop may write a value first and decide afterwards,
/// without a branch, whether to count it.
template <class T>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  /// Makes room for `count` values, and keeps the first `kept`.
  T* reserve(std::size_t count, std::size_t kept = 0) {
    if (count > capacity_) [[unlikely]] {
      grow(std::max(count, 2 * capacity_), kept);
    }
    return data();
  }

  [[nodiscard]] T* data() const { return values_.get(); }
  T& operator[](std::size_t i) const { return data()[i]; }

 private:
  static constexpr std::align_val_t kAlignment{64};

  struct Release {
    void operator()(T* values) const { ::operator delete(values, kAlignment); }
  };

  void grow(std::size_t capacity, std::size_t kept) {
    T* values = static_cast<T*>(::operator new(capacity * sizeof(T), kAlignment));
    if (kept > 0) std::memcpy(values, data(), kept * sizeof(T));
    values_.reset(values);
    capacity_ = capacity;
  }

  std::unique_ptr<T, Release> values_;
  std::size_t capacity_ = 0;
};

}  // namespace ocellus::segment
