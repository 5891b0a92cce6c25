#pragma once

#include <atomic>
#include <memory>

namespace kiln::lsp {

/// Tells work on another thread that nobody wants it any more. Copies share one flag.
class Cancellation {
 public:
  void cancel() const { *flag_ = true; }
  [[nodiscard]] bool is_cancelled() const { return *flag_; }

  /// Cancels the work so far, and returns the flag for the work that replaces it.
  Cancellation renew() {
    cancel();
    return *this = Cancellation();
  }

 private:
  std::shared_ptr<std::atomic<bool>> flag_ = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace kiln::lsp
