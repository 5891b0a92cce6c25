#include "tests/engine/hosts/host.hpp"

#include <cstring>
#include <deque>
#include <mutex>
#include <thread>

#include "tests/support/results.hpp"

namespace kiln::hosts {

const StageText compute_stage{"comp", R"(
#include "term.glsl"
layout(binding = 0) buffer Result { float sum; };
void main() { sum = term(); })"};

const StageText vertex_stage{"vert", R"(
#include "term.glsl"
layout(location = 0) out float sum;
void main() {
  gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
  sum = term();
})"};

const StageText fragment_stage{"frag", R"(
#include "term.glsl"
layout(location = 0) flat in float sum;
layout(location = 0) out float pixel;
void main() { pixel = sum + term(); })"};

/// The host's job system. It lets a test wait for Kiln's work without `Runtime::wait`, which would swap the
/// results in outside a frame.
class Host::Jobs {
 public:
  void start(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    threads_.emplace_back(std::move(job));
  }

  void finish() {
    for (std::unique_lock lock(mutex_); !threads_.empty(); lock.lock()) {
      std::jthread oldest = std::move(threads_.front());
      threads_.pop_front();
      lock.unlock();
      oldest.join();
    }
  }

 private:
  std::mutex mutex_;
  std::deque<std::jthread> threads_;
};

Host::Host(const Kind& kind)
    : gpu(kind.extensions, kind.features), kind_(kind), jobs_(std::make_unique<Jobs>()) {
  for (Slot& slot : slots_) slot = make_slot();

  RuntimeDesc desc = gpu.runtime_desc();
  desc.watch_files = false;
  desc.numbers_rest = std::chrono::hours(1);
  desc.log = [this](const Diagnostic& news) { log.push_back(news); };
  desc.run_job = [this](std::function<void()> job) { jobs_->start(std::move(job)); };
  runtime_.emplace(desc);

  if (gpu.has_extensions && kind.make != nullptr) {
    pass_ = kind.make(gpu, *runtime_);
    pipeline = pass_->add(write_shaders());
  } else {
    const auto refuse = [this](const PipelineRequest&) -> Result<PipelineObject> {
      return tl::unexpected(Diagnostics{{.code = "unsupported", .message = kind_.extensions[0]}});
    };
    pipeline = runtime_->custom(
        {.stages = write_shaders(), .create = refuse, .without_layout = kind.without_layout});
  }
  runtime_->wait();
  if (!pass_) return;
  if (!log.empty()) ADD_FAILURE() << to_string(log);
  EXPECT_TRUE(shows(first_sum()));
  settle();
}

Host::~Host() {
  vkDeviceWaitIdle(gpu.device);
  // Its callbacks use the pass.
  runtime_.reset();
}

Host::Slot Host::make_slot() {
  Slot slot{gpu.make_command_buffer(), gpu.make_command_buffer(),
            gpu.make(vkCreateFence, vkDestroyFence, {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}),
            gpu.make_buffer(sizeof(float), VK_BUFFER_USAGE_TRANSFER_DST_BIT)};
  begin_commands(slot.read_back);
  barrier(slot.read_back);
  const VkBufferCopy all{.size = sizeof(float)};
  vkCmdCopyBuffer(slot.read_back, gpu.result.handle, slot.sum.handle, 1, &all);
  barrier(slot.read_back);
  vkCmdFillBuffer(slot.read_back, gpu.result.handle, 0, VK_WHOLE_SIZE, 0);
  barrier(slot.read_back);
  check(vkEndCommandBuffer(slot.read_back));
  return slot;
}

std::vector<ShaderSource> Host::write_shaders() const {
  std::vector<ShaderSource> sources;
  for (std::size_t at = 0; at < kind_.stages.size(); ++at) {
    const auto& [stage, text] = kind_.stages[at];
    write_term(at, "float x = " + std::to_string(first_term) + "; return x;");
    sources.emplace_back(
        dir_.write(std::string(stage) + "/main." + stage, std::string("#version 460") + text));
  }
  return sources;
}

std::filesystem::path Host::term_file(std::size_t stage) const {
  return dir_ / kind_.stages[stage].stage / "term.glsl";
}

void Host::write_term(std::size_t stage, const std::string& body) const {
  dir_.write(term_file(stage), "float term() {\n" + body + "\n}\n");
}

void Host::save(std::size_t stage, const std::string& body) {
  write_term(stage, body);
  runtime_->file_changed(term_file(stage));
  jobs_->finish();
}

bool Host::is_refused() {
  if (pass_) return false;
  EXPECT_FALSE(KILN_CURRENT_STACK) << "the current lavapipe has every extension";
  EXPECT_FALSE(runtime_->current(pipeline));
  EXPECT_EQ(Gpu::driver_objects().created, 0);
  const Diagnostics& errors = runtime_->status(pipeline).diagnostics;
  EXPECT_EQ(errors.at(0).code, kind_.missing != nullptr ? kind_.refusal_code : "unsupported");
  EXPECT_TRUE(test::contains(errors[0].file, "main."));
  EXPECT_TRUE(
      test::contains(to_string(errors), kind_.missing != nullptr ? kind_.missing : kind_.extensions[0]))
      << to_string(errors);
  return true;
}

void Host::draw() {
  const Slot& slot = slots_[frame_ % frames_in_flight];
  if (frame_ >= frames_in_flight) {
    check(vkWaitForFences(gpu.device, 1, &slot.done, VK_TRUE, UINT64_MAX));
    check(vkResetFences(gpu.device, 1, &slot.done));
    std::memcpy(&sums_.emplace_back(), slot.sum.bytes, sizeof(float));
  }

  Frame frame{frame_, slot.cmd};
  begin_commands(frame.cmd);
  runtime_->begin_frame(gives_commands ? frame.cmd : VK_NULL_HANDLE, frame_, frame_ - frames_in_flight);
  pass_->record(frame, pipeline);
  check(vkEndCommandBuffer(frame.cmd));
  // Whatever Kiln has chosen to destroy goes now, while the layer knows which frames are in flight.
  jobs_->finish();

  std::vector commands{frame.cmd, frame.prerecorded, slot.read_back};
  std::erase(commands, VkCommandBuffer{});
  const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = count(commands),
                            .pCommandBuffers = commands.data()};
  check(vkQueueSubmit(gpu.queue, 1, &submit, slot.done));
  ++frame_;
}

testing::AssertionResult Host::shows(float sum) {
  const std::size_t first_in_flight = sums_.size();
  const auto next = static_cast<std::size_t>(frame_);
  const float before = std::exchange(shown_, sum);
  while (sums_.size() < next + frames_in_flight) draw();
  for (std::size_t at = first_in_flight; at < sums_.size(); ++at) {
    if (const float expected = at < next ? before : sum; sums_[at] != expected) {
      return testing::AssertionFailure() << "frame " << at << " gave " << sums_[at] << ", not " << expected
                                         << "; the change is due in frame " << next << "\n"
                                         << to_string(log);
    }
  }
  return testing::AssertionSuccess();
}

void Host::settle() {
  // A twin is built once its save has been seen, and what it replaces goes as many frames later.
  for (int frame = 0; frame < 3 * frames_in_flight; ++frame) draw();
}

}  // namespace kiln::hosts
