#pragma once

#include <exception>

#include <kiln/result.hpp>

#include "shadergen/base/job_queue.hpp"

namespace kiln::lsp {

/// What ties work in the background to the one thread that owns the server's state. Any thread may call both.
struct MainThread {
  std::function<void(std::function<void()>)> post;
  std::function<void(const std::string& message)> log;
};

/// A thread whose results come back to the main one.
class Worker {
 public:
  explicit Worker(const MainThread& main) : main_(main) {}

  /// If `work` throws, as it may when memory runs out, `done` gets an empty result.
  template <class Work, class Done>
  void run(Work work, Done done) {
    jobs_.run([this, work = std::move(work), done = std::move(done)] {
      decltype(work()) result{};
      try {
        result = work();
      } catch (const std::exception& error) {
        main_.log(error.what());
      }
      main_.post([done, result = std::move(result)]() mutable { done(std::move(result)); });
    });
  }

 private:
  const MainThread& main_;
  JobQueue jobs_{1};
};

}  // namespace kiln::lsp
