#include "engine/runtime/shader_library.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "engine/runtime/packed_shaders.hpp"
#include "engine/runtime/toolchain.hpp"
#include "shadergen/base/stopwatch.hpp"

namespace kiln::runtime {
namespace {

std::optional<std::size_t> hash_of(const Result<std::string>& bytes) {
  return bytes ? std::optional(std::hash<std::string>()(*bytes)) : std::nullopt;
}

CompileOptions compile_options(const Environment& environment, const PipelineConfig& config,
                               const ShaderSource& source) {
  const RuntimeDesc& desc = environment.desc;
  CompileOptions options;
  options.target = environment.target;
  options.include_dirs = desc.include_dirs;
  options.include_dirs.insert(options.include_dirs.end(), source.include_dirs.begin(),
                              source.include_dirs.end());
  options.defines = config.defines(desc.defines, source);
  options.stage = source.stage;
  options.entry_point = source.entry_point;
  options.optimize = desc.optimize;
  // Loop reports and the probe name lines.
  options.debug_lines =
      config.kind != PipelineConfig::Kind::shaders_only && (desc.instant_numbers || desc.loop_budget != 0);
  options.keep_names = desc.keep_names;
  options.preamble_file = source.preamble_file;
  options.preamble = source.preamble;
  options.language = source.language;
  options.compiler = source.compiler;
  options.graph_nodes = desc.graph_nodes;
  return options;
}

/// All that can differ between two compiles in one runtime.
std::string key_of(const ShaderSource& source, const CompileOptions& options) {
  std::string key =
      fmt::format("{} {} {} {} {} ", source.text.has_value(), options.stage ? to_string(*options.stage) : "",
                  options.defines.size(), options.include_dirs.size(), options.compiler.command.size());
  add_to_key(key, source.file.string());
  add_to_key(key, source.text.value_or(""));
  add_to_key(key, options.entry_point);
  add_to_key(key, options.preamble_file.string());
  add_to_key(key, options.preamble);
  add_to_key(key, options.language ? std::to_string(static_cast<int>(*options.language)) : "");
  for (const Define& define : options.defines) {
    add_to_key(key, define.name);
    add_to_key(key, define.value);
  }
  for (const std::filesystem::path& folder : options.include_dirs) add_to_key(key, folder.string());
  for (const std::string& word : options.compiler.command) add_to_key(key, word);
  add_to_key(key, options.compiler.folder.string());
  return key;
}

}  // namespace

void SharedShader::load(watch::Reloader::Attempt& attempt) {
  const Clock::time_point started_at = Clock::now();
  CompiledSource compiled{.changed_at = attempt.changed_at};
  Compilation compilation = desc_.compile([&](const std::filesystem::path& file) -> Result<std::string> {
    // It is no file, so there is nothing to watch, and nothing for a tool to edit.
    if (desc_.text && desc_.text->first == file) return desc_.text->second;
    attempt.depend_on(file);
    Result<std::string> bytes = read(file, compiled.previewed);
    if (std::ranges::none_of(compiled.files, [&](const auto& known) { return known.first == file; }))
      compiled.files.emplace_back(file, hash_of(bytes));
    return bytes;
  });
  compiled.shader = std::move(compilation.shader);
  compiled.steps = std::move(compilation.steps);
  compiled.warnings = attempt.warnings;

  Stopwatch stopwatch(compiled.steps);
  if (compiled.shader) compiled.entry_points = entry_points_of(*compiled.shader);
  if (compiled.shader && desc_.instrumenter) {
    std::vector<Stage> stages;
    std::ranges::transform(compiled.entry_points, std::back_inserter(stages), &EntryPointName::stage);
    InstrumentedCode code = desc_.instrumenter->run(*compiled.shader, stages, desc_.is_validated);
    code.saved_at = attempt.changed_at;
    compiled.code = std::make_shared<const InstrumentedCode>(std::move(code));
    stopwatch.lap("instrument");
  }

  // Its errors are the pipelines' to hold back, and to report.
  auto published = std::make_shared<const CompiledSource>(std::move(compiled));
  attempt.finish(true, [&] {
    const std::lock_guard lock(mutex_);
    std::swap(latest_, published);
    read_at_ = started_at;
  });
}

std::shared_ptr<const CompiledSource> SharedShader::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

bool SharedShader::was_stale_at(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  if (read_at_ >= time) return false;
  read_at_ = Clock::now();
  const std::shared_ptr<const CompiledSource> compiled = latest_;
  lock.unlock();
  bool previewed = false;
  return std::ranges::any_of(
      compiled->files, [&](const auto& file) { return hash_of(read(file.first, previewed)) != file.second; });
}

Result<std::string> SharedShader::read(const std::filesystem::path& file, bool& previewed) const {
  if (std::optional<std::string> preview = files_.preview_of(file)) {
    previewed = true;
    return std::move(*preview);
  }
  return files_.read(file);
}

std::shared_ptr<SharedShader> ShaderLibrary::get(const std::shared_ptr<const PipelineConfig>& config,
                                                 const ShaderSource& source) {
  const bool is_for_driver = config->kind != PipelineConfig::Kind::shaders_only;
  // Whether a layout from reflection has room for a spare set shows only later.
  const std::string no_memory =
      environment_
          .memory_access(config->options.layout.value_or(
              HostLayout{.spare_set = environment_.desc.use_spare_set ? std::optional(0U) : std::nullopt}))
          .refusal;
  // Validation can wait until a pipeline is built. A number edit then needs none, as its twin has passed.
  // A finished shader was validated for some target, which need not be this device.
  const bool validates =
      !is_for_driver || (source.built ? !toolchain::is_present() : !environment_.desc.instant_numbers);
  const CompileOptions options = compile_options(environment_, *config, source);

  const auto make = [&](SharedShader::Compile compile) {
    SharedShader::Desc desc{.key = next_key_--, .compile = std::move(compile), .is_validated = validates};
    if (source.text) desc.text = {source.file, *source.text};
    if (is_for_driver) desc.instrumenter = std::make_unique<Instrumenter>(environment_, no_memory);
    return std::make_shared<SharedShader>(files_, std::move(desc));
  };
  // These two cost no compile, so they are not worth sharing. `config` keeps `source` alive.
  if (source.built)
    return make([config, &source](const FileReader&) { return Compilation{.shader = *source.built}; });
  if (environment_.desc.pack && !source.text) {
    return make(
        [this, config, &source](const FileReader&) { return load_packed(environment_, *config, source); });
  }

  std::string key = key_of(source, options);
  add_to_key(key, is_for_driver ? "driver " + no_memory : "host");
  const std::lock_guard lock(mutex_);
  return *shaders_.find_or_make(key, [&]() -> Result<std::shared_ptr<SharedShader>> {
    return make([file = source.file, options, validates](const FileReader& read_file) {
      CompileOptions reading = options;
      reading.read_file = read_file;
      return toolchain::compile(file, reading, validates);
    });
  });
}

}  // namespace kiln::runtime
