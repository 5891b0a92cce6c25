// Workers are forked, and so have the tests already. Each is sent a test's index and answers with its result.
// One that dies or overruns is replaced, so a run pays for a new device only after such a failure.
#include <algorithm>
#include <chrono>
#include <list>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/testing/definition.hpp"
#include "shadergen/pack/archive.hpp"
#include "shadergen/platform/fork.hpp"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Both ends are one program, so a test's index and an answer's length travel as they lie in memory.
std::string_view raw_bytes(const std::size_t& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// All but the test, which the receiver has.
void carry(auto& archive, TestResult& result) {
  archive(result.seconds, result.driver, result.diagnostics);
  for (Picture* picture : {&result.expected, &result.actual, &result.difference})
    archive(picture->width, picture->height, picture->pixels);
}

void serve(const platform::Channel& channel, std::span<const ShaderTest> tests, const TestOptions& options) {
  TestRunner runner(options);
  for (std::size_t index = 0; channel.receive({reinterpret_cast<char*>(&index), sizeof index});) {
    TestResult result = runner.run(tests[index]);
    pack::Encoder answer;
    carry(answer, result);
    channel.send(raw_bytes(answer.bytes.size()));
    channel.send(answer.bytes);
  }
}

class Worker {
 public:
  Worker(std::span<const ShaderTest> tests, const TestOptions& options)
      : fork_(platform::Fork::start(
            [&](const platform::Channel& channel) { serve(channel, tests, options); })) {}

  /// It gets a moment to close its device, which is when a driver finishes writing its cache.
  ~Worker() {
    constexpr std::chrono::seconds grace{10};
    if (!is_alive()) return;
    channel().finish_sending();
    platform::Channel::wait_for_any(std::array{&channel()}, grace);
  }

  [[nodiscard]] bool is_alive() const { return fork_ && fork_->is_alive(); }
  /// Only while it is alive.
  [[nodiscard]] const platform::Channel& channel() const { return fork_->channel(); }
  [[nodiscard]] double seconds_left() const {
    return is_alive() ? timeout_ - Seconds(Clock::now() - start_).count() : 0;
  }

  void begin(std::size_t index, TestResult& result, double timeout) {
    result_ = &result;
    start_ = Clock::now();
    timeout_ = timeout;
    if (is_alive()) channel().send(raw_bytes(index));
  }

  /// Never blocks. Returns the result once it is complete.
  TestResult* collect() {
    if (!fork_)
      return fail_test(codes::test_crashed,
                       "cannot start a process for the test: " + fork_.error().message());
    const bool has_ended = !channel().receive_waiting(received_);

    const std::string_view body =
        std::string_view(received_).substr(std::min(received_.size(), sizeof(std::size_t)));
    if (received_.starts_with(raw_bytes(body.size()))) {
      pack::Decoder answer(body);
      carry(answer, *result_);
      received_.clear();
      return result_;
    }
    if (has_ended) return fail_test(codes::test_crashed, "the test crashed: its process " + fork_->end());
    if (seconds_left() > 0) return nullptr;
    fork_->end();
    return fail_test(codes::test_timeout,
                     fmt::format("the test did not finish in {} s, and was stopped", timeout_));
  }

 private:
  TestResult* fail_test(std::string code, std::string message) {
    const ShaderTest& test = result_->test;
    result_->diagnostics = {
        {Severity::error, std::move(code), std::move(message), to_utf8(test.file), test.line}};
    result_->seconds = Seconds(Clock::now() - start_).count();
    return result_;
  }

  platform::Expected<platform::Fork> fork_;
  TestResult* result_ = nullptr;
  Clock::time_point start_;
  double timeout_ = 0;
  std::string received_;
};

/// To update a shared reference, a test draws the others that have it.
double seconds_for(const ShaderTest& test, bool updates, double otherwise) {
  if (!test.definition) return otherwise;
  if (!updates || !test.definition->sharers)
    return test.definition->timeout > 0 ? test.definition->timeout : otherwise;
  double seconds = 0;
  for (const ShaderTest& sharer : *test.definition->sharers) seconds += seconds_for(sharer, false, otherwise);
  return seconds;
}

void wait_for_news(const std::list<Worker>& workers) {
  std::vector<const platform::Channel*> channels;
  double seconds = 60;
  for (const Worker& worker : workers) {
    if (worker.is_alive()) channels.push_back(&worker.channel());
    seconds = std::clamp(worker.seconds_left(), 0.0, seconds);
  }
  platform::Channel::wait_for_any(channels, std::chrono::ceil<std::chrono::milliseconds>(Seconds(seconds)));
}

}  // namespace

std::vector<TestResult> run_isolated(std::span<const ShaderTest> tests, const TestOptions& options,
                                     const Isolation& isolation) {
  std::vector<TestResult> results;
  for (const ShaderTest& test : tests) results.push_back({test});
  std::size_t next = 0;
  const auto begin_next = [&](Worker& worker) {
    worker.begin(next, results[next], seconds_for(tests[next], options.update, isolation.timeout));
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
