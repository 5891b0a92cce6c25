// A program under Kiln's layer, as `kiln attach` would start it, with the validation layer beneath.
//
// Each stage's file has a `term()`, which the tests edit, and a frame's float is the sum of the stages'
// terms.
#pragma once

#include <optional>

#include <gtest/gtest.h>

#include "tests/engine/layer/plain_vulkan.hpp"
#include "tests/engine/layer/script.hpp"
#include "tests/engine/layer/spy.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::attach_test {

struct StageText {
  VkShaderStageFlagBits stage;
  const char* file;
  /// What follows `term`, and the extensions that go before it.
  const char* text;
  const char* extensions = "";
};

extern const StageText compute_stage;
/// It covers the pixel with three vertices, and passes `float sum` on at location 0.
extern const StageText vertex_stage;
extern const StageText fragment_stage;

inline constexpr float first_term = 1.5;
inline constexpr const char* first_body = "float x = 1.5; return x;";

/// Calls it until it returns true, for a minute at most.
[[nodiscard]] bool eventually(const std::function<bool()>& is_done);

/// Any message from the validation layer fails the running test.
class Program {
 public:
  struct Desc {
    std::uint32_t api_version = VK_API_VERSION_1_3;
    bool is_attached = true;
    bool validates = true;
    /// With one, the test is the inspector.
    Script* script = nullptr;
  };

  Program() : Program(Desc{}) {}
  explicit Program(const Desc& desc);
  ~Program();

  /// Writes the stage's file among the sources, as from before the program started, and compiles it.
  [[nodiscard]] StageCode build(const StageText& stage, const std::string& body = first_body) const;
  /// `globals` go ahead of `term`.
  void save(const StageText& stage, const std::string& body, const std::string& globals = {}) const;

  /// The layer is told of the program when its instance is made, so build the shaders before the first call.
  [[nodiscard]] const Instance& instance();
  /// As if the program were run again. It must have destroyed its devices.
  void restart() { instance_.reset(); }
  /// For a program that the test starts itself.
  void set_environment() const;

  /// What has gone to the standard error.
  [[nodiscard]] std::string terminal() const;
  /// Waits until it has said that so many times.
  [[nodiscard]] testing::AssertionResult says(std::string_view text, int times = 1) const;
  /// Runs frames until one gives that.
  [[nodiscard]] testing::AssertionResult shows(const std::function<float()>& frame, float sum) const;

  test::TempDir folder;
  Spy spy;

 private:
  Desc desc_;
  int standard_error_;
  std::optional<Instance> instance_;
};

/// A frame that is recorded each time.
[[nodiscard]] std::function<float()> recorded_anew(
    Gpu& gpu, Commands commands,
    VkCommandBufferUsageFlags usage = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
[[nodiscard]] std::function<float()> recorded_once(Gpu& gpu, const Commands& commands);

/// The pipelines last as long as the device.
[[nodiscard]] Commands make_graphics(Gpu& gpu, std::span<const StageCode> code);
[[nodiscard]] Commands make_compute(Gpu& gpu, std::span<const StageCode> code);

}  // namespace kiln::attach_test
