// A folder of shaders, the modules that other compilers make of them, and a ModuleSources that looks at it.
#pragma once

#include <condition_variable>
#include <mutex>

#include <gmock/gmock.h>

#include <kiln/utf8_path.hpp>

#include "engine/layer/sources/module_sources.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/process.hpp"
#include "shadergen/spirv/module.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {

using layer::Evidence;
using layer::ModuleDesc;
using layer::SourceMatch;
using Names = std::vector<std::string>;

/// A fragment shader around some statements.
inline std::string shader_with(std::string_view statements, std::string_view declarations = {}) {
  return "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
         "layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 colour;\n" +
         std::string(declarations) + "\nvoid main() {\n" + std::string(statements) + "\n}\n";
}

inline const std::string red_shader = shader_with("colour = vec4(1, 0, 0, uv.x);");
inline const std::string green_shader = shader_with("colour = vec4(0, 1, 0, uv.x);");
inline const std::string blue_shader = shader_with("colour = vec4(0, 0, 1, uv.x);");

class ShaderProject : public testing::Test {
 protected:
  /// Runs a compiler in the project's folder. What it makes is kept outside, as if the program embedded it.
  ModuleDesc build(Names command) {
    const std::filesystem::path output = elsewhere / "module.spv";
    command.insert(command.end(), {"-o", to_utf8(output)});
    const platform::Expected<platform::ProcessEnd> end = platform::run_process(command, dir.path(), patience);
    if (!end || !end->fault.empty()) throw std::runtime_error(end ? end->output : end.error().message());
    return module_of(must(read_file(output).and_then(spirv::to_words)));
  }

  static ModuleDesc module_of(std::vector<std::uint32_t> words) {
    const Reflection entry = must(reflect(words));
    return {std::move(words), entry.stage, entry.entry_point};
  }

  /// Of text that is not in the project.
  ModuleDesc module_from(std::string_view text, Names flags = {}, const char* name = "shader.frag") {
    flags.insert(flags.begin(), {"glslc", to_utf8(elsewhere.write(name, text))});
    return build(std::move(flags));
  }

  void write_module(const std::filesystem::path& name, const ModuleDesc& module) {
    dir.write(name, spirv::to_bytes(module.words));
  }

  [[nodiscard]] layer::Settings settings() const {
    return {.source_folders = {dir.path()},
            .out_folder = dir / "kiln-attach",
            .current_folder = dir.path(),
            .record_folder = elsewhere / "record",
            .start = std::chrono::system_clock::now()};
  }

  /// Starts a run, and waits until the folders have been read.
  void start(const std::optional<layer::Settings>& chosen = {}) {
    sources.reset();
    notes.clear();
    sources.emplace(
        layer::ModuleSources::Desc{.settings = chosen.value_or(settings()),
                                   .on_match =
                                       [this](auto /*id*/, const SourceMatch& match) {
                                         const std::lock_guard lock(mutex_);
                                         latest_ = match;
                                         changed_.notify_all();
                                       },
                                   .log = [this](const Diagnostic& note) { notes.push_back(note); }});
    sources->wait();
  }

  SourceMatch find(const ModuleDesc& module) {
    if (!sources) start();
    const layer::ModuleSources::Id id = sources->add(module);
    sources->wait();
    return sources->match(id).value();
  }

  /// The latest match, once it is of that file and in that state.
  SourceMatch until(const std::filesystem::path& file, bool is_edited) {
    std::unique_lock lock(mutex_);
    const auto has_come = [&] {
      return latest_.source->file == dir / file && latest_.is_edited == is_edited;
    };
    if (!changed_.wait_for(lock, patience, has_come)) throw std::runtime_error("no save of " + to_utf8(file));
    return latest_;
  }

  /// The source, then the others, from the project's folder.
  [[nodiscard]] Names followed(const SourceMatch& match) const {
    Names names{to_utf8(match.source.value().file.lexically_relative(dir.path()))};
    for (const std::filesystem::path& other : match.others)
      names.push_back(to_utf8(other.lexically_relative(dir.path())));
    return names;
  }

  static constexpr std::chrono::seconds patience{60};
  TempDir dir;
  TempDir elsewhere;
  Diagnostics notes;

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  SourceMatch latest_;

 protected:
  /// Last, so that its callbacks stop first.
  std::optional<layer::ModuleSources> sources;
};

}  // namespace kiln::test
