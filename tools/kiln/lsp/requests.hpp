// The requests that have yet to be answered. Any thread may call it.
#pragma once

#include <map>
#include <mutex>

#include "tools/kiln/lsp/connection.hpp"
#include "tools/kiln/lsp/workspace/cancellation.hpp"

namespace kiln::lsp {

struct Request {
  Json id;
  std::string method;
  Json params;
  Cancellation cancellation;
};

class Requests {
 public:
  [[nodiscard]] Cancellation add(const Json& id);
  void cancel(const Json& id);
  void cancel_all();

  /// Sends what `work` returns, or else why there is no result. Parameters that make Json throw are invalid.
  void answer(const Json& id, const Cancellation& cancellation, const std::function<Result<Json>()>& work);
  void refuse(const Json& id, ErrorCode code, const std::string& message);

 private:
  void remove(const Json& id);

  std::mutex mutex_;
  std::map<std::string, Cancellation> open_;
};

}  // namespace kiln::lsp
