#include "ocellus/core/executor.hpp"

namespace ocellus {
namespace {

class SerialExecutor final : public Executor {
 public:
  [[nodiscard]] int threads() const override { return 1; }

  void for_each(int count, FunctionRef<void(int)> task) override {
    for (int i = 0; i < count; ++i) task(i);
  }
};

}  // namespace

Executor& serial_executor() {
  static SerialExecutor executor;
  return executor;
}

}  // namespace ocellus
