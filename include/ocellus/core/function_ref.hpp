#pragma once

#include <type_traits>
#include <utility>

namespace ocellus {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for parameters. Unlike `std::function` it never allocates.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  template <class F>
    requires(!std::is_same_v<F, FunctionRef> && std::is_invocable_r_v<R, const F&, Args...>)
  FunctionRef(const F& callable)
      : callable_(&callable), call_([](const void* target, Args... args) -> R {
          return (*static_cast<const F*>(target))(std::forward<Args>(args)...);
        }) {}

  R operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  R (*call_)(const void*, Args...);
};

}  // namespace ocellus
