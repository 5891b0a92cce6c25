// What Kiln has in a program for as long as that has a device: its threads, and the modules with their
// sources.
#pragma once

#include <condition_variable>
#include <thread>

#include "engine/layer/pipelines/modules.hpp"
#include "shadergen/base/job_queue.hpp"

namespace kiln::layer {

/// Any thread may call it.
class Session {
 public:
  class Client {
   public:
    /// Runs on Kiln's thread after each `wake`, and by the time that it last returned.
    virtual Clock::time_point update() = 0;

   protected:
    ~Client() = default;
  };

  /// The process's one, which starts if there is none.
  [[nodiscard]] static std::shared_ptr<Session> get(const Settings& settings);

  explicit Session(const Settings& its_settings);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void add(Client& client);
  /// Waits for its update.
  void remove(Client& client);

  void wake();
  void run_job(std::function<void()> job);

  [[nodiscard]] Modules& modules() { return *modules_; }

  const Settings settings;
  Terminal terminal;

 private:
  static void before_exit();

  void run();
  /// Waits while the process exits.
  void run_unless_exiting(const std::function<void()>& work);

  /// A child of `fork` has the session, but not its threads.
  const std::int64_t process_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool is_woken_ = false;
  bool is_stopping_ = false;
  std::condition_variable gate_;
  bool is_exiting_ = false;
  std::size_t working_ = 0;

  /// Held during an update.
  std::mutex clients_mutex_;
  std::vector<Client*> clients_;
  std::optional<Modules> modules_;
  JobQueue workers_;
  std::thread thread_;
};

}  // namespace kiln::layer
