// Hands tests to workers, which are processes of the kiln command.
// One that dies or overruns is replaced, so a run pays for a new device only after such a failure.
#include <algorithm>
#include <chrono>
#include <list>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/testing/worker.hpp"
#include "shadergen/platform/workers.hpp"

namespace kiln {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Runs one test at a time, in a process that it starts when it first needs one.
class Lane {
 public:
  Lane(platform::WorkerGroup& group, const Isolation& isolation, const Result<std::string>& options)
      : group_(group), isolation_(isolation), options_(options) {}

  /// The worker gets a moment to close its device, which is when a driver finishes writing its cache.
  ~Lane() {
    constexpr std::chrono::seconds grace{10};
    if (!worker_) return;
    worker_->finish_sending();
    for (const auto end = Clock::now() + grace; !worker_->end() && Clock::now() < end;)
      group_.wait(std::chrono::seconds(1));
  }

  [[nodiscard]] bool is_idle() const { return result_ == nullptr; }
  [[nodiscard]] double seconds_left() const { return timeout_ - Seconds(Clock::now() - start_).count(); }

  void begin(TestResult& result, double timeout) {
    result_ = &result;
    start_ = Clock::now();
    timeout_ = timeout;
    const ShaderTest& test = result.test;
    // One that only stands for a fault of the search needs no process.
    if (!test.definition || !test.definition->manifest) {
      result = TestRunner().run(test);
      return finish();
    }
    if (!options_) return fail_test(options_.error().front().code, options_.error().front().message);
    if (const platform::Expected<void> started = start_worker(); !started) {
      return fail_test(codes::test_crashed,
                       fmt::format("cannot start {} for the test: {}", to_utf8(isolation_.command),
                                   started.error().message()));
    }
    worker_->send(test_suite::test_message(test, known_searches_));
  }

  /// Never waits.
  void collect() {
    if (is_idle()) return;
    if (test_suite::take_answer(worker_->received(), *result_)) return finish();
    if (const std::optional<std::string> end = worker_->end()) {
      worker_.reset();
      fail_test(codes::test_crashed, "the test crashed: its process " + *end);
    } else if (seconds_left() <= 0) {
      worker_.reset();
      fail_test(codes::test_timeout,
                fmt::format("the test did not finish in {} s, and was stopped", timeout_));
    }
  }

 private:
  platform::Expected<void> start_worker() {
    if (worker_) return {};
    known_searches_.clear();
    return platform::Worker::start(group_, test_suite::worker_command(isolation_.command))
        .map([&](platform::Worker started) { worker_.emplace(std::move(started)).send(*options_); });
  }

  void fail_test(std::string code, std::string message) {
    const ShaderTest& test = result_->test;
    result_->diagnostics = {
        {Severity::error, std::move(code), std::move(message), to_utf8(test.file), test.line}};
    result_->seconds = Seconds(Clock::now() - start_).count();
    finish();
  }

  void finish() {
    const TestResult& result = *std::exchange(result_, nullptr);
    if (isolation_.on_result) isolation_.on_result(result);
  }

  platform::WorkerGroup& group_;
  const Isolation& isolation_;
  const Result<std::string>& options_;
  std::optional<platform::Worker> worker_;
  std::set<const test_suite::TestSearch*> known_searches_;
  TestResult* result_ = nullptr;
  Clock::time_point start_;
  double timeout_ = 0;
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

std::chrono::milliseconds until_first_timeout(const std::list<Lane>& lanes) {
  double seconds = 60;
  for (const Lane& lane : lanes) {
    if (!lane.is_idle()) seconds = std::clamp(lane.seconds_left(), 0.0, seconds);
  }
  return std::chrono::ceil<std::chrono::milliseconds>(Seconds(seconds));
}

}  // namespace

std::vector<TestResult> run_isolated(std::span<const ShaderTest> tests, const TestOptions& options,
                                     const Isolation& isolation) {
  std::vector<TestResult> results;
  for (const ShaderTest& test : tests) results.push_back({test});
  const Result<std::string> options_message = test_suite::options_message(options);
  platform::WorkerGroup group;
  // A test may compare with a reference that an earlier one writes.
  const std::size_t jobs = options.update ? 1 : std::max(isolation.jobs, 1U);
  std::list<Lane> lanes;
  while (lanes.size() < std::min(jobs, tests.size())) lanes.emplace_back(group, isolation, options_message);
  for (std::size_t next = 0;; group.wait(until_first_timeout(lanes))) {
    for (Lane& lane : lanes) {
      for (lane.collect(); lane.is_idle() && next < tests.size(); ++next)
        lane.begin(results[next], seconds_for(tests[next], options.update, isolation.timeout));
    }
    if (std::ranges::all_of(lanes, &Lane::is_idle)) break;
  }
  return results;
}

}  // namespace kiln
