// Child processes that take requests and give answers, for work that may crash or hang.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shadergen/platform/expected.hpp"

namespace kiln::platform {

/// What some workers send arrives only while this waits. It must outlive them. One thread uses them all.
class WorkerGroup {
 public:
  WorkerGroup();
  ~WorkerGroup();

  /// Until a worker has sent something or has ended since the last call, or the time is up.
  void wait(std::chrono::milliseconds limit);

 private:
  friend class Worker;
  struct Loop;
  std::unique_ptr<Loop> loop_;
};

class Worker {
 public:
  /// The program shares this one's standard output and standard error.
  [[nodiscard]] static Expected<Worker> start(WorkerGroup& group, std::span<const std::string> command);

  Worker(Worker&& other) noexcept;
  /// Kills it.
  ~Worker();

  /// It never waits. A worker that has died shows when its answer is awaited.
  void send(std::string bytes);
  /// The worker then receives no more, but may still send.
  void finish_sending();

  /// What it has sent. The caller removes what it has used.
  [[nodiscard]] std::string& received();
  /// How it ended, as in "exited with code 2". Nothing while it lives.
  [[nodiscard]] const std::optional<std::string>& end() const;

 private:
  struct Child;
  explicit Worker(std::unique_ptr<Child> child);
  std::unique_ptr<Child> child_;
};

/// In a worker: waits to fill `bytes`. Returns false if the requests end first.
[[nodiscard]] bool receive_from_parent(std::span<char> bytes);
void send_to_parent(std::string_view bytes);

}  // namespace kiln::platform
