// What instrumenting does to a shader's picture and to its frame time.
#include <cmath>

#include <fmt/core.h>

#include <kiln/app.hpp>

#include "shadergen/base/files.hpp"
#include "tools/bench/reload/canvas.hpp"

namespace kiln::bench {
namespace {

/// The least of several tries, of enough passes that submitting them does not count.
double frame_time(const Setup& setup, Canvas& canvas, Runtime& runtime, Pipeline pipeline) {
  const int passes = setup.device.vk().properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 20;
  double least = INFINITY;
  for (int attempt = 0; attempt < 6; ++attempt) {
    least = std::min(least, milliseconds_of([&] { canvas.draw(runtime, pipeline, passes); }) / passes);
  }
  return least;
}

RuntimeDesc plain_runtime(const Setup& setup) {
  RuntimeDesc desc = setup.device.runtime_desc();
  desc.use_spare_set = true;
  desc.watch_files = false;
  desc.instant_numbers = false;
  return desc;
}

/// Draws each shader plainly and through `load_other`, and prints those whose pictures differ.
void compare(const Setup& setup, const RuntimeDesc& other_desc,
             const std::function<Pipeline(Canvas&, Runtime&, const std::filesystem::path&)>& load_other) {
  constexpr int rounding = 2;
  Canvas canvas(setup);
  Runtime plain(plain_runtime(setup));
  Runtime other(other_desc);
  std::vector<double> costs;
  int same = 0;
  for (const std::filesystem::path& shader : setup.shaders) {
    const double plain_time = frame_time(setup, canvas, plain, canvas.load(plain, shader));
    const std::vector<std::byte> expected = canvas.pixels();
    const double other_time = frame_time(setup, canvas, other, load_other(canvas, other, shader));
    const std::vector<std::byte> actual = canvas.pixels();
    costs.push_back(other_time / plain_time);

    std::size_t differing = 0;
    int largest = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const int difference = std::abs(std::to_integer<int>(expected[i]) - std::to_integer<int>(actual[i]));
      differing += difference > rounding ? 1 : 0;
      largest = std::max(largest, difference);
    }
    same += differing == 0 ? 1 : 0;
    fmt::print("{:<34}{:>9.3f} ms {:>6.2f}x", shader.filename().string(), plain_time, costs.back());
    if (differing != 0) {
      fmt::print("  {:.3f}% of values differ, by up to {}",
                 100.0 * static_cast<double>(differing) / static_cast<double>(expected.size()), largest);
    }
    fmt::print("\n");
  }
  fmt::print("{} of {} pictures agree within {}/255; frame time: median {:.2f}x, p95 {:.2f}x\n", same,
             costs.size(), rounding, median(costs), percentile(costs, 95));
}

}  // namespace

void compare_twins(const Setup& setup) {
  RuntimeDesc desc = plain_runtime(setup);
  desc.instant_numbers = true;
  desc.numbers_rest = std::chrono::hours(1);
  compare(setup, desc, [&](Canvas& canvas, Runtime& runtime, const std::filesystem::path& shader) {
    // The edit is to a number that never shows, and puts the twin in charge.
    const std::filesystem::path copy = setup.scratch / shader.filename();
    const auto save = [&](const char* number) {
      must(write_file(
          copy,
          fmt::format(
              "#define mainImage userImage\n{}\n#undef mainImage\nvoid mainImage(out vec4 c, in vec2 p) "
              "{{ userImage(c, p); c.a = {}; }}\n",
              must(read_file(shader)), number)));
    };
    save("0.25");
    const Pipeline pipeline = canvas.load(runtime, copy);
    for (const char* number : {"0.5", "0.75"}) {
      save(number);
      runtime.file_changed(copy);
      runtime.wait();
    }
    if (runtime.status(pipeline).road != Road::numbers)
      throw std::runtime_error(shader.string() + " has no twin");
    return pipeline;
  });
}

void measure_loop_budget(const Setup& setup) {
  RuntimeDesc desc = plain_runtime(setup);
  desc.loop_budget = LiveOptions().loop_budget;
  desc.log = [](const Diagnostic& diagnostic) {
    if (diagnostic.code == codes::loop_budget || diagnostic.code == codes::loop_budget_off)
      fmt::print("{}\n", to_string(diagnostic));
  };
  compare(setup, desc, [](Canvas& canvas, Runtime& runtime, const std::filesystem::path& shader) {
    return canvas.load(runtime, shader);
  });
}

}  // namespace kiln::bench
