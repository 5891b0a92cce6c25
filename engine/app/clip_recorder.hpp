// Hands the window's frames to the clip writer, which runs on a thread of its own.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "engine/app/clip.hpp"

namespace kiln::app {

class ClipRecorder {
 public:
  static constexpr double frames_per_second = 60;

  /// The file's extension must be a clip's, and its name free. Fails with "clip-encoder" if there is no
  /// ffmpeg.
  [[nodiscard]] static Result<std::unique_ptr<ClipRecorder>> start(const std::filesystem::path& file,
                                                                   std::uint32_t width, std::uint32_t height);
  ~ClipRecorder() { (void)finish(); }

  /// Waits while the encoder is behind, so that no frame is lost and few are held.
  void add(Picture frame);
  /// No more frames will come. The encoder goes on with those that it has.
  void stop();
  /// Stops, and waits for the file.
  [[nodiscard]] Result<void> finish();

  [[nodiscard]] bool is_stopped() const { return is_stopped_; }
  /// The file is written or the encoder has failed, so `finish` will not wait.
  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] double seconds() const { return frames_ / frames_per_second; }
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

 private:
  explicit ClipRecorder(std::filesystem::path file) : file_(std::move(file)) {}
  void encode(std::uint32_t width, std::uint32_t height);
  [[nodiscard]] std::optional<Picture> take_frame();

  std::filesystem::path file_;
  std::uint32_t frames_ = 0;
  Result<void> outcome_;
  /// It is held to change the next three.
  std::mutex mutex_;
  std::deque<Picture> waiting_;
  std::atomic<bool> is_stopped_ = false;
  std::atomic<bool> is_done_ = false;
  std::condition_variable changed_;
  std::thread encoder_;
};

}  // namespace kiln::app
