// Workers are forked, and so have the tests already. Each is sent a test's index and answers with its result.
// One that dies or overruns is replaced, so a run pays for a new device only after such a failure.
#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <list>

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/testing/definition.hpp"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Both ends are one program, so values travel as they lie in memory.
struct WireOut {
  template <class T>
  void value(const T& plain) {
    bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
  }
  template <class List>
  void length(const List& list) {
    value(list.size());
  }
  template <class List>
  void array(const List& list) {
    length(list);
    bytes.append(list.begin(), list.end());
  }

  std::string bytes;
};

struct WireIn {
  template <class T>
  void value(T& plain) {
    bytes.copy(reinterpret_cast<char*>(&plain), sizeof plain);
    bytes.remove_prefix(sizeof plain);
  }
  template <class List>
  void length(List& list) {
    std::size_t size = 0;
    value(size);
    list.resize(size);
  }
  template <class List>
  void array(List& list) {
    length(list);
    std::copy_n(bytes.begin(), list.size(), list.begin());
    bytes.remove_prefix(list.size());
  }

  std::string_view bytes;
};

template <class Wire>
void carry(Wire& wire, TestResult& result) {
  wire.value(result.seconds);
  wire.array(result.driver);
  wire.length(result.diagnostics);
  for (Diagnostic& diagnostic : result.diagnostics) {
    wire.value(diagnostic.severity);
    wire.value(diagnostic.line);
    for (std::string* text : {&diagnostic.code, &diagnostic.message, &diagnostic.file}) wire.array(*text);
  }
  for (Picture* picture : {&result.expected, &result.actual, &result.difference}) {
    wire.value(picture->width);
    wire.value(picture->height);
    wire.array(picture->pixels);
  }
}

/// A peer that has died shows when its answer is awaited.
void send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    bytes.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

/// An exception must end the worker here, rather than unwind into its copy of the caller.
void serve(int socket, std::span<const ShaderTest> tests, const TestOptions& options) noexcept {
  TestRunner runner(options);
  for (std::size_t index = 0; recv(socket, &index, sizeof index, MSG_WAITALL) == sizeof index;) {
    TestResult result = runner.run(tests[index]);
    WireOut body;
    carry(body, result);
    WireOut message;
    message.array(body.bytes);
    send_all(socket, message.bytes);
  }
}

class Worker {
 public:
  Worker(std::span<const ShaderTest> tests, const TestOptions& options) {
    std::array<int, 2> ends{-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) process_ = fork();
    if (process_ < 0) start_error_ = std::generic_category().message(errno);
    if (process_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      close(ends[0]);
      serve(ends[1], tests, options);
      _exit(0);
    }
    close(ends[1]);
    socket_ = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// It gets a moment to close its device, which is when a driver finishes writing its cache.
  ~Worker() {
    constexpr int grace_milliseconds = 10'000;
    shutdown(socket_, SHUT_WR);
    if (pollfd ended = watch(); is_alive()) poll(&ended, 1, grace_milliseconds);
    end();
    close(socket_);
  }

  [[nodiscard]] bool is_alive() const { return process_ > 0; }
  [[nodiscard]] pollfd watch() const { return {socket_, POLLIN}; }
  [[nodiscard]] double seconds_left() const {
    return is_alive() ? timeout_ - Seconds(Clock::now() - start_).count() : 0;
  }

  void begin(std::size_t index, TestResult& result, double timeout) {
    result_ = &result;
    start_ = Clock::now();
    timeout_ = timeout;
    WireOut request;
    request.value(index);
    send_all(socket_, request.bytes);
  }

  /// Never blocks. Returns the result once it is complete.
  TestResult* collect() {
    if (!is_alive()) return fail_test("test-crashed", "cannot start a process for the test: " + start_error_);
    std::array<char, 65536> chunk{};
    ssize_t size = 0;
    while ((size = recv(socket_, chunk.data(), chunk.size(), MSG_DONTWAIT)) > 0)
      received_.append(chunk.data(), size);
    const bool has_ended = size == 0 || (errno != EAGAIN && errno != EINTR);

    WireIn wire{received_};
    std::size_t length = SIZE_MAX;
    if (received_.size() >= sizeof length) wire.value(length);
    if (wire.bytes.size() == length) {
      carry(wire, *result_);
      received_.clear();
      return result_;
    }
    if (has_ended) {
      const int status = end();
      return fail_test("test-crashed",
                       WIFSIGNALED(status)
                           ? fmt::format("the test crashed: {}", strsignal(WTERMSIG(status)))
                           : fmt::format("the test ended its process, with status {}", WEXITSTATUS(status)));
    }
    if (seconds_left() > 0) return nullptr;
    end();
    return fail_test("test-timeout",
                     fmt::format("the test did not finish in {} s, and was stopped", timeout_));
  }

 private:
  /// Returns its status, which a process that is dying already keeps.
  int end() {
    int status = 0;
    if (!is_alive()) return status;
    kill(process_, SIGKILL);
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = -1;
    return status;
  }

  TestResult* fail_test(std::string code, std::string message) {
    const ShaderTest& test = result_->test;
    result_->diagnostics = {
        {Severity::error, std::move(code), std::move(message), test.file.string(), test.line}};
    result_->seconds = Seconds(Clock::now() - start_).count();
    return result_;
  }

  pid_t process_ = -1;
  int socket_ = -1;
  std::string start_error_;
  TestResult* result_ = nullptr;
  Clock::time_point start_;
  double timeout_ = 0;
  std::string received_;
};

void wait_for_news(const std::list<Worker>& workers) {
  std::vector<pollfd> sockets;
  double seconds = 60;
  for (const Worker& worker : workers) {
    sockets.push_back(worker.watch());
    seconds = std::clamp(worker.seconds_left(), 0.0, seconds);
  }
  poll(sockets.data(), sockets.size(), static_cast<int>(seconds * 1000) + 1);
}

}  // namespace

std::vector<TestResult> run_isolated(std::span<const ShaderTest> tests, const TestOptions& options,
                                     const Isolation& isolation) {
  std::vector<TestResult> results;
  for (const ShaderTest& test : tests) results.push_back({test});
  std::size_t next = 0;
  const auto begin_next = [&](Worker& worker) {
    const double stated = tests[next].definition ? tests[next].definition->timeout : 0;
    worker.begin(next, results[next], stated > 0 ? stated : isolation.timeout);
    ++next;
  };
  // A test may compare with a reference that an earlier one writes.
  const std::size_t jobs = options.update ? 1 : std::max(isolation.jobs, 1U);
  std::list<Worker> workers;
  while (next < tests.size() || !workers.empty()) {
    while (next < tests.size() && workers.size() < jobs) begin_next(workers.emplace_back(tests, options));
    wait_for_news(workers);
    for (auto worker = workers.begin(); worker != workers.end();) {
      const TestResult* finished = worker->collect();
      if (finished != nullptr && isolation.on_result) isolation.on_result(*finished);
      const bool retires = finished != nullptr && (!worker->is_alive() || next == tests.size());
      if (finished != nullptr && !retires) begin_next(*worker);
      worker = retires ? workers.erase(worker) : std::next(worker);
    }
  }
  return results;
}

}  // namespace kiln
