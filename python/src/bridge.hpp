#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <string>

#include "array_layout.hpp"

// How values and problems cross into Python. Arrays use the buffer protocol alone, since
// pybind11's NumPy support before version 2.12 misreads the arrays of NumPy 2.
namespace ocellus::python {

namespace py = pybind11;

/// A file's name need not be UTF-8, and a message must still get through.
inline py::str to_str(const std::string& text) {
  return py::bytes(text).attr("decode")("utf-8", "replace");
}

/// The value, or else raises `ocellus.Error`.
template <class T>
T unwrap(Result<T> result) {
  if (!result) {
    const py::object type = py::module_::import("ocellus._core").attr("Error");
    const py::object error = type(to_str(result.error().message));
    error.attr("code") = result.error().code;
    PyErr_SetObject(type.ptr(), error.ptr());
    throw py::error_already_set();
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Does work that returns a `Result`, while other Python threads run.
template <class Work>
auto unlocked(const Work& work) {
  return unwrap([&] {
    const py::gil_scoped_release release;
    return work();
  }());
}

/// A caller's array, held so that its memory stays put.
class BorrowedFrame {
 public:
  BorrowedFrame(const py::object& array, std::string_view format, std::string_view range)
      : buffer_(bytes_of(array)),
        view_(unwrap(frame_in({buffer_.ptr, buffer_.shape, buffer_.strides}, format, range))) {}

  [[nodiscard]] const ImageView& view() const { return view_; }

  /// Null for an array that is read-only.
  [[nodiscard]] std::uint8_t* writable() const {
    return buffer_.readonly ? nullptr : static_cast<std::uint8_t*>(buffer_.ptr);
  }

 private:
  static py::buffer_info bytes_of(const py::object& array) {
    if (PyObject_CheckBuffer(array.ptr()) == 0) {
      throw py::type_error(
          fmt::format("a frame must be a NumPy array, not {}", Py_TYPE(array.ptr())->tp_name));
    }
    py::buffer_info buffer = py::reinterpret_borrow<py::buffer>(array).request();
    if (!buffer.format.ends_with('B') || buffer.itemsize != 1) {
      const py::str type(py::getattr(array, "dtype", py::str(buffer.format)));
      throw py::type_error(fmt::format("a frame's dtype must be uint8, not {}", std::string(type)));
    }
    return buffer;
  }

  py::buffer_info buffer_;
  ImageView view_;
};

inline std::tuple<double, double> as_tuple(Vec2 point) { return {point.x, point.y}; }

inline std::tuple<int, int, int, int> as_tuple(Box box) {
  return {box.left, box.top, box.right, box.bottom};
}

using PoseTuple = std::tuple<double, double, double>;

inline PoseTuple as_tuple(const Pose& pose) {
  return {pose.position.x, pose.position.y, pose.heading};
}

inline Pose as_pose(const PoseTuple& pose) {
  const auto [x, y, heading] = pose;
  return {{x, y}, heading};
}

template <class T>
auto as_tuple(const std::optional<T>& value) {
  return value ? std::optional(as_tuple(*value)) : std::nullopt;
}

/// Gives a class the `repr` `Name(a=1, b=2)` from some of its attributes.
template <class Class>
void show_attributes(Class& type, std::vector<const char*> names) {
  type.def("__repr__", [names = std::move(names)](const py::object& self) {
    py::list parts;
    for (const char* name : names) parts.append(py::str("{}={!r}").format(name, self.attr(name)));
    return py::str("{}({})").format(py::type::of(self).attr("__name__"),
                                    py::str(", ").attr("join")(parts));
  });
}

}  // namespace ocellus::python
