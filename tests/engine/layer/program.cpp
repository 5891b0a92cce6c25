#include "tests/engine/layer/program.hpp"

#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include <kiln/compile.hpp>

#include "engine/layer/sources/settings.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::attach_test {
namespace {

namespace fs = std::filesystem;

std::string text_of(const StageText& stage, const std::string& body, const std::string& globals) {
  return std::string("#version 460\n") + stage.extensions + "\n" + globals + "\nfloat term() {\n  " + body +
         "\n}\n" + stage.text + "\n";
}

std::string address_of(const void* object) {
  return std::to_string(reinterpret_cast<std::uintptr_t>(object));
}

}  // namespace

const StageText compute_stage{VK_SHADER_STAGE_COMPUTE_BIT, "a.comp", R"(
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { float sum; };
void main() { sum = term(); })"};

const StageText vertex_stage{VK_SHADER_STAGE_VERTEX_BIT, "a.vert", R"(
layout(location = 0) flat out float sum;
void main() {
  gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
  sum = term();
})"};

const StageText fragment_stage{VK_SHADER_STAGE_FRAGMENT_BIT, "a.frag", R"(
layout(location = 0) flat in float sum;
layout(location = 0) out float colour;
void main() { colour = sum + term(); })"};

bool eventually(const std::function<bool()>& is_done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  for (std::chrono::microseconds pause(200); !is_done();
       pause = std::min(pause * 2, std::chrono::microseconds(10'000))) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

Program::Program(const Desc& desc) : desc_(desc), standard_error_(dup(STDERR_FILENO)) {
  fs::create_directories(folder / "sources");
  fs::create_directories(folder / "session");
  const int file = open((folder / "terminal").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  dup2(file, STDERR_FILENO);
  close(file);
}

Program::~Program() {
  instance_.reset();
  dup2(standard_error_, STDERR_FILENO);
  close(standard_error_);
  // A sanitizer's reports are there too.
  const std::string said = terminal();
  if (testing::Test::HasFailure() || said.find("Sanitizer") != std::string::npos)
    std::fputs(said.c_str(), stderr);
}

StageCode Program::build(const StageText& stage, const std::string& body) const {
  const fs::path file = folder.write(fs::path("sources") / stage.file, text_of(stage, body, {}));
  fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
  const auto minor = static_cast<std::uint8_t>(VK_API_VERSION_MINOR(desc_.api_version));
  const Result<Shader> shader = compile(file, {.target = {.vulkan = {1, minor}}, .debug_lines = true}).shader;
  if (!shader) throw std::runtime_error(to_string(shader.error()));
  return {stage.stage, shader->words};
}

void Program::save(const StageText& stage, const std::string& body, const std::string& globals) const {
  // In one step, so that Kiln never reports a part of it.
  const fs::path whole = folder.write("saved", text_of(stage, body, globals));
  fs::rename(whole, folder / "sources" / stage.file);
}

void Program::set_environment() const {
  static const std::string layer_path = std::string(KILN_LAYER_FOLDERS ":") + std::getenv("VK_LAYER_PATH");
  setenv("VK_LAYER_PATH", layer_path.c_str(), 1);
  setenv(Spy::variable, address_of(&spy).c_str(), 1);
  setenv("XDG_CACHE_HOME", (folder / "cache").c_str(), 1);
  setenv("XDG_STATE_HOME", (folder / "state").c_str(), 1);
  const auto [name, value] =
      layer::to_environment({.source_folders = {folder / "sources"},
                             .out_folder = folder / "out",
                             .current_folder = folder / "sources",
                             .channel = desc_.script != nullptr ? address_of(desc_.script) : "",
                             .session_folder = folder / "session",
                             .start = std::chrono::system_clock::now() - std::chrono::minutes(1)});
  setenv(name.c_str(), value.c_str(), 1);
}

const Instance& Program::instance() {
  if (instance_) return *instance_;
  set_environment();
  std::vector<const char*> layers{Spy::layer};
  if (desc_.is_attached)
    layers.insert(layers.begin(), desc_.script != nullptr ? Script::layer : layer::layer_name);
  if (desc_.validates) layers.push_back(validation_layer);
  return instance_.emplace(layers, desc_.api_version, [](const char* message) { ADD_FAILURE() << message; });
}

std::string Program::terminal() const { return read_file(folder / "terminal").value(); }

testing::AssertionResult Program::says(std::string_view text, int times) const {
  const auto has_said = [&] {
    const std::string said = terminal();
    int found = 0;
    for (std::size_t at = said.find(text); at != std::string::npos; at = said.find(text, at + 1)) ++found;
    return found >= times;
  };
  if (eventually(has_said)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the terminal never said: " << text;
}

testing::AssertionResult Program::shows(const std::function<float()>& frame, float sum) const {
  float last = 0;
  if (eventually([&] { return (last = frame()) == sum; })) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "frames give " << last << ", not " << sum;
}

std::function<float()> recorded_anew(Gpu& gpu, Commands commands, VkCommandBufferUsageFlags usage) {
  return [&gpu, commands = std::move(commands), usage, cmd = gpu.make_command_buffer()] {
    gpu.record(cmd, usage, commands);
    return gpu.run(cmd);
  };
}

std::function<float()> recorded_once(Gpu& gpu, const Commands& commands) {
  VkCommandBuffer cmd = gpu.make_command_buffer();
  gpu.record(cmd, 0, commands);
  return [&gpu, cmd] { return gpu.run(cmd); };
}

Commands make_graphics(Gpu& gpu, std::span<const StageCode> code) {
  return draw_with(gpu,
                   gpu.own(vkDestroyPipeline, create_pipeline(gpu, Scaffold(gpu, code).graphics_info())));
}

Commands make_compute(Gpu& gpu, std::span<const StageCode> code) {
  return dispatch_with(gpu,
                       gpu.own(vkDestroyPipeline, create_pipeline(gpu, Scaffold(gpu, code).compute_info())));
}

}  // namespace kiln::attach_test
