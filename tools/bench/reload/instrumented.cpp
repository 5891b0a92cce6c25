// What instrumenting does to a shader's picture and to its frame time.
#include <cmath>

#include <fmt/core.h>

#include <kiln/app.hpp>
#include <kiln/testing.hpp>

#include "tools/bench/reload/canvas.hpp"
#include "tools/bench/reload/edits.hpp"
#include "tools/bench/reload/literal_shares.hpp"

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

/// Holds instrumented pipelines against plain ones, by the default tolerance of `kiln test`.
class Comparison {
 public:
  explicit Comparison(const Setup& setup) : canvas(setup), setup_(setup), plain_(plain_runtime(setup)) {}

  /// Compares what the pipeline draws with a fresh compile of the file. The first time, it times both.
  void add(Runtime& runtime, Pipeline pipeline, const std::filesystem::path& file) {
    const Pipeline fresh = canvas.load(plain_, file);
    // Round times put some values right on a jump, and late ones make for large arguments.
    for (const double seconds : {0.5, 3.5, 17.31, 250.77}) {
      canvas.inputs().set_time(seconds);
      const Picture expected = picture(plain_, fresh);
      const Picture actual = picture(runtime, pipeline);
      ++pictures_;
      if (expected == actual) continue;
      const PictureComparison result = compare_pictures(expected, actual);
      shader_.matches &= result.matches;
      shader_.outliers = std::max(shader_.outliers, result.outliers);
      shader_.perceptual = std::max(shader_.perceptual, result.perceptual);
    }
    if (shader_.plain_time == 0) {
      shader_.plain_time = frame_time(setup_, canvas, plain_, fresh);
      shader_.time = frame_time(setup_, canvas, runtime, pipeline);
    }
    plain_.remove(fresh);
  }

  /// `compare` calls `add` for one shader. Returns false if that shader had to be left out.
  bool run(const std::filesystem::path& shader, const auto& compare) {
    shader_ = {};
    const bool has_run = try_shader(shader, compare);
    if (has_run) finish_shader(shader);
    return has_run;
  }

  void print_summary() const {
    fmt::print(
        "{} of {} shaders pass in all their pictures, {} in all; largest perceptual difference {:.4f}\n",
        passed_, costs_.size(), pictures_, worst_);
    fmt::print("frame time: median {:.2f}x, p95 {:.2f}x\n", median(costs_), percentile(costs_, 95));
  }

  Canvas canvas;

 private:
  struct ShaderResult {
    bool matches = true;
    double outliers = 0;
    double perceptual = 0;
    double plain_time = 0;
    double time = 0;
  };

  void finish_shader(const std::filesystem::path& file) {
    if (shader_.plain_time == 0)
      return fmt::print("{}: no edit skips the driver\n", file.filename().string());
    costs_.push_back(shader_.time / shader_.plain_time);
    passed_ += shader_.matches ? 1 : 0;
    worst_ = std::max(worst_, shader_.perceptual);
    if (!setup_.lists_each && shader_.matches) return;
    fmt::print("{:<34}{:>9.3f} ms {:>6.2f}x  outliers {:.4f}%, perceptual {:.4f}{}\n",
               file.filename().string(), shader_.plain_time, costs_.back(), 100 * shader_.outliers,
               shader_.perceptual, shader_.matches ? "" : "  DIFFERS");
  }

  Picture picture(Runtime& runtime, Pipeline pipeline) {
    canvas.draw(runtime, pipeline);
    const std::vector<std::byte> bytes = canvas.pixels();
    const auto* start = reinterpret_cast<const std::uint8_t*>(bytes.data());
    return {setup_.size.width, setup_.size.height, {start, start + bytes.size()}};
  }

  const Setup& setup_;
  Runtime plain_;
  ShaderResult shader_;
  std::vector<double> costs_;
  int pictures_ = 0;
  int passed_ = 0;
  double worst_ = 0;
};

/// Edits random literals, one after another, and compares after each edit that needed no pipeline.
void compare_after_edits(const Setup& setup, Comparison& comparison, Runtime& runtime,
                         const std::filesystem::path& shader) {
  constexpr int wanted_edits = 3;
  constexpr int most_attempts = 30;
  comparison.canvas.suit(shader);
  ShaderCopy copy(shader, setup.scratch / shader.stem());
  const Pipeline pipeline = comparison.canvas.load(runtime, copy.file());
  std::mt19937 random(1);
  for (int attempt = 0, edits = 0; attempt < most_attempts && edits < wanted_edits; ++attempt) {
    // The twin is built once the save has been seen.
    for (int frame = 0; frame < 3; ++frame) {
      comparison.canvas.draw(runtime, pipeline);
      runtime.wait();
    }
    const std::optional<Edit> edit = copy.number_edit(random);
    if (!edit) break;
    edit->save();
    runtime.file_changed(edit->file);
    runtime.wait();
    if (runtime.status(pipeline).road != Road::numbers) continue;
    ++edits;
    comparison.add(runtime, pipeline, copy.file());
  }
  runtime.remove(pipeline);
}

void compare_twins_of(const Setup& setup, std::span<const std::filesystem::path> shaders) {
  if (shaders.empty()) return;
  RuntimeDesc desc = plain_runtime(setup);
  desc.instant_numbers = true;
  desc.numbers_rest = std::chrono::hours(1);
  Comparison comparison(setup);
  Runtime runtime(desc);
  std::vector<std::filesystem::path> compared;
  for (const std::filesystem::path& shader : shaders) {
    if (comparison.run(shader, [&] { compare_after_edits(setup, comparison, runtime, shader); }))
      compared.push_back(shader);
  }
  comparison.print_summary();
  print_literal_shares(compared, setup.lists_each);
}

}  // namespace

void compare_twins(const Setup& setup) {
  compare_twins_of(setup, setup.shaders);
  compare_twins_of(setup, setup.fragment_shaders);
}

void measure_loop_budget(const Setup& setup) {
  RuntimeDesc desc = plain_runtime(setup);
  desc.loop_budget = LiveOptions().loop_budget;
  desc.log = [](const Diagnostic& diagnostic) {
    if (diagnostic.code == codes::loop_budget || diagnostic.code == codes::loop_budget_off)
      fmt::print("{}\n", to_string(diagnostic));
  };
  Comparison comparison(setup);
  Runtime runtime(desc);
  for (const std::filesystem::path& shader : setup.shaders)
    comparison.run(shader, [&] { comparison.add(runtime, comparison.canvas.load(runtime, shader), shader); });
  comparison.print_summary();
}

}  // namespace kiln::bench
