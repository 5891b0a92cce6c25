// Runs modules on the test device, with plain Vulkan and no help from reflection. Every call validates its
// module, and any message from the validation layer fails the running test.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <kiln/reflection.hpp>
#include <kiln/target.hpp>

namespace kiln::test {

using Bytes = std::vector<std::byte>;

template <class T>
Bytes to_bytes(const std::vector<T>& values) {
  const auto bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

template <class T>
std::vector<T> from_bytes(const Bytes& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

/// In the order of VkImageViewType.
enum class View : std::uint8_t { d1, d2, d3, cube, d1_array, d2_array, cube_array };
/// A depth image's sampler passes a reference that is less than the texel.
enum class Texel : std::uint8_t { rgba32f, r32ui, depth32f };

/// One descriptor of set 0. Giving a binding several times makes an array.
struct Resource {
  std::uint32_t binding = 0;
  DescriptorType type = DescriptorType::storage_buffer;
  /// A buffer's contents, or an image's texels. Samplers are nearest and clamp.
  Bytes bytes;
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  /// Slices of a 3D image, layers of an array, or faces of cubes.
  std::uint32_t layers = 1;
  View view = View::d2;
  Texel texel = Texel::rgba32f;
};

struct Launch {
  std::vector<Resource> resources;
  Bytes push_constants;
  /// 32-bit values by constant id.
  std::map<std::uint32_t, std::uint32_t> specialization;
  std::string entry_point = "main";
  /// Workgroups for run_compute; pixels across and down for run_fragment.
  std::array<std::uint32_t, 3> size{1, 1, 1};
  /// Copies each buffer's device address, in order, over the start of the push constants.
  bool push_addresses = false;
};

/// The test device's abilities. Every feature that it has is enabled.
const Target& device_target();

/// Returns each resource's bytes after the dispatch.
std::vector<Bytes> run_compute(std::span<const std::uint32_t> words, const Launch& launch);

/// Covers a cleared RGBA32F picture, with `vec2 uv` at location 0. Returns its floats, top row first.
std::vector<float> run_fragment(std::span<const std::uint32_t> words, const Launch& launch);

}  // namespace kiln::test
