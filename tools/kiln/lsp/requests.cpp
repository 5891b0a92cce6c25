#include "tools/kiln/lsp/requests.hpp"

namespace kiln::lsp {

Cancellation Requests::add(const Json& id) {
  const std::lock_guard lock(mutex_);
  return open_[id.dump()] = Cancellation();
}

void Requests::cancel(const Json& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = open_.find(id.dump()); found != open_.end()) found->second.cancel();
}

void Requests::cancel_all() {
  const std::lock_guard lock(mutex_);
  for (const auto& [id, cancellation] : open_) cancellation.cancel();
}

void Requests::answer(const Json& id, const Cancellation& cancellation,
                      const std::function<Result<Json>()>& work) {
  try {
    Result<Json> result = cancellation.is_cancelled() ? Result<Json>() : work();
    // Work that was cancelled on its way may have stopped short.
    if (cancellation.is_cancelled()) return refuse(id, ErrorCode::cancelled, "the request was cancelled");
    if (!result) return refuse(id, ErrorCode::request_failed, result.error().front().message);
    remove(id);
    send_result(id, std::move(*result));
  } catch (const Json::exception& error) {
    refuse(id, ErrorCode::invalid_params, error.what());
  } catch (const std::exception& error) {
    refuse(id, ErrorCode::internal_error, error.what());
  }
}

void Requests::refuse(const Json& id, ErrorCode code, const std::string& message) {
  remove(id);
  send_error(id, code, message);
}

void Requests::remove(const Json& id) {
  const std::lock_guard lock(mutex_);
  open_.erase(id.dump());
}

}  // namespace kiln::lsp
