// A program that exports symbols of the libraries which Kiln uses, as if it had other versions of them, and
// whose `new` is its own. It ends well once its compute shader gives 4.
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <thread>

#include "tests/engine/layer/plain_vulkan.hpp"

// NOLINTBEGIN(readability-identifier-naming): the names are other libraries'.
#define CLASH(name, symbol)                         \
  void name() __asm__(symbol);                      \
  void name() {                                     \
    std::fputs("Kiln called " symbol "\n", stderr); \
    std::abort();                                   \
  }
CLASH(glslang_from_c, "ShInitialize")
CLASH(glslang_process, "_ZN7glslang17InitializeProcessEv")
CLASH(glslang_shader, "_ZN7glslang7TShaderC1E11EShLanguage")
CLASH(spirv_tools_context, "spvContextCreate")
CLASH(spirv_tools_validator, "spvValidateWithOptions")
CLASH(imgui_context, "_ZN5ImGui13CreateContextEP11ImFontAtlas")
CLASH(fmt_format,
      "_ZN3fmt2v97vformatB5cxx11ENS0_17basic_string_viewIcEENS0_17basic_format_argsINS0_20basic_format_"
      "contextINS0_8appenderEcEEEE")
CLASH(libuv_loop, "uv_loop_init")
CLASH(libuv_within, "uv_now")
CLASH(xxhash, "XXH3_128bits")
// NOLINTEND(readability-identifier-naming)

#if !KILN_SANITIZED
namespace {

/// Memory from this `new` cannot go to another `delete`, nor the other way round.
constexpr std::size_t header_size = 16;
constexpr std::uint64_t mark = 0x6B696C6E;

}  // namespace

void* operator new(std::size_t size) {
  auto* memory = static_cast<std::byte*>(std::malloc(size + header_size));
  std::memcpy(memory, &mark, sizeof mark);
  return memory + header_size;
}
void operator delete(void* memory) noexcept {
  if (memory == nullptr) return;
  std::byte* header = static_cast<std::byte*>(memory) - header_size;
  if (std::memcmp(header, &mark, sizeof mark) != 0) std::abort();
  std::free(header);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
#endif

int main(int /*count*/, char** arguments) {
  using namespace kiln::attach_test;
  std::ifstream file(arguments[1], std::ios::binary);
  std::array code{StageCode{VK_SHADER_STAGE_COMPUTE_BIT}};
  for (std::uint32_t word = 0; file.read(reinterpret_cast<char*>(&word), sizeof word);)
    code[0].words.push_back(word);

  // The validation layer has SPIRV-Tools too, and would call this program's.
  const Instance instance({"VK_LAYER_KILN_attach"}, VK_API_VERSION_1_3);
  Gpu gpu(instance);
  VkCommandBuffer cmd = gpu.make_command_buffer();
  gpu.record(cmd, 0,
             dispatch_with(
                 gpu, gpu.own(vkDestroyPipeline, create_pipeline(gpu, Scaffold(gpu, code).compute_info()))));
  while (gpu.run(cmd) != 4) std::this_thread::sleep_for(std::chrono::milliseconds(10));
}
