// The measurements of kiln-bench-reload. Each prints its own table.
#pragma once

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "engine/app/device.hpp"

namespace kiln::bench {

struct Setup {
  const app::Device& device;
  VkExtent2D size;
  /// Shadertoy shaders.
  std::vector<std::filesystem::path> shaders;
  /// Fragment shaders in plain GLSL, with resources of their own.
  std::vector<std::filesystem::path> fragment_shaders;
  /// An empty folder for the files that are saved.
  std::filesystem::path scratch;
  /// Print a row for each shader too.
  bool lists_each = false;
};

void measure_latency(const Setup& setup);
void compare_twins(const Setup& setup);
void measure_loop_budget(const Setup& setup);
void measure_render_thread(const Setup& setup);
void measure_scale(const Setup& setup);
void measure_bind(const Setup& setup);
void measure_inspector(const Setup& setup);

template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// If `measure` throws, this says why the shader is left out, and returns false.
bool try_shader(const std::filesystem::path& shader, const auto& measure) {
  try {
    measure();
    return true;
  } catch (const std::runtime_error& error) {
    const std::string_view cause = error.what();
    fmt::print("left out: {}: {}\n", shader.filename().string(), cause.substr(0, cause.find('\n')));
    return false;
  }
}

double milliseconds_of(const auto& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double percentile(std::vector<double> samples, double percent) {
  if (samples.empty()) return 0;
  std::ranges::sort(samples);
  return samples[std::min(samples.size() - 1,
                          static_cast<std::size_t>(percent / 100 * static_cast<double>(samples.size())))];
}

inline double median(const std::vector<double>& samples) { return percentile(samples, 50); }

}  // namespace kiln::bench
