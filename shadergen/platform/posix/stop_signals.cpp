#include "shadergen/platform/stop_signals.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

#include <semaphore.h>

#include "shadergen/platform/posix/calls.hpp"

namespace kiln::platform {
namespace {

using SignalAction = struct sigaction;

constexpr std::array stop_signal_numbers{SIGINT, SIGTERM, SIGHUP};
/// A closing terminal sends its signal twice at once, so only a later one means that the user has lost
/// patience.
constexpr std::time_t patience_seconds = 5;

// A handler can reach nothing but globals.
std::array<SignalAction, stop_signal_numbers.size()> earlier_actions;
std::atomic<int> caught_signal;
std::atomic<std::time_t> caught_time;
sem_t signal_news;

void resume_signal(int signal) {
  for (std::size_t at = 0; at < stop_signal_numbers.size(); ++at)
    sigaction(stop_signal_numbers[at], &earlier_actions[at], nullptr);
  if (signal != 0) (void)std::raise(signal);
}

void put_off_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  if (std::time_t first = 0; caught_time.compare_exchange_strong(first, now)) {
    caught_signal = signal;
    sem_post(&signal_news);
  } else if (now - first > patience_seconds) {
    resume_signal(signal);
  }
}

}  // namespace

StopSignals::StopSignals(std::function<void()> on_signal) {
  caught_signal = 0;
  caught_time = 0;
  sem_init(&signal_news, 0, 0);
  listener_ = std::thread([on_signal = std::move(on_signal)] {
    uninterrupted([] { return sem_wait(&signal_news); });
    if (caught_signal != 0) on_signal();
  });
  SignalAction action{};
  action.sa_handler = put_off_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t at = 0; at < stop_signal_numbers.size(); ++at) {
    const int signal = stop_signal_numbers[at];
    sigaction(signal, nullptr, &earlier_actions[at]);
    // Under nohup the program is meant to outlive its terminal.
    if (signal != SIGHUP || earlier_actions[at].sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
}

StopSignals::~StopSignals() {
  sem_post(&signal_news);
  listener_.join();
  resume_signal(caught_signal);
  sem_destroy(&signal_news);
}

}  // namespace kiln::platform
