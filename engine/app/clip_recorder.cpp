#include "engine/app/clip_recorder.hpp"

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"

namespace kiln::app {

Result<std::unique_ptr<ClipRecorder>> ClipRecorder::start(const std::filesystem::path& file,
                                                          std::uint32_t width, std::uint32_t height) {
  KILN_CHECK(check_for_ffmpeg(file));
  // An empty file holds the name, or another window might choose it before the clip is done.
  KILN_CHECK(write_file(file, ""));
  std::unique_ptr<ClipRecorder> recorder(new ClipRecorder(file));
  recorder->encoder_ = std::thread(&ClipRecorder::encode, recorder.get(), width, height);
  return recorder;
}

void ClipRecorder::encode(std::uint32_t width, std::uint32_t height) {
  const std::atomic<bool> is_abandoned = false;
  outcome_ = write_clip(
      file_, {*clip_format(file_), width, height, frames_per_second, [this] { return take_frame(); }},
      is_abandoned);
  if (!outcome_) (void)platform::remove_entry(file_);
  const std::lock_guard lock(mutex_);
  is_done_ = true;
  changed_.notify_all();
}

std::optional<Picture> ClipRecorder::take_frame() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !waiting_.empty() || is_stopped_; });
  if (waiting_.empty()) return std::nullopt;
  Picture frame = std::move(waiting_.front());
  waiting_.pop_front();
  changed_.notify_all();
  return frame;
}

void ClipRecorder::add(Picture frame) {
  constexpr std::size_t most_waiting = 4;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return waiting_.size() < most_waiting || is_done_; });
  if (is_done_) return;
  waiting_.push_back(std::move(frame));
  ++frames_;
  changed_.notify_all();
}

void ClipRecorder::stop() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  changed_.notify_all();
}

Result<void> ClipRecorder::finish() {
  stop();
  if (encoder_.joinable()) encoder_.join();
  return outcome_;
}

}  // namespace kiln::app
