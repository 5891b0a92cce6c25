#include "engine/runtime/shader_library.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/runtime/packed_shaders.hpp"
#include "engine/runtime/toolchain.hpp"
#include "shadergen/base/stopwatch.hpp"

namespace kiln::runtime {
namespace {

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
  add_to_key(key, to_utf8(source.file));
  add_to_key(key, source.text.value_or(""));
  add_to_key(key, options.entry_point);
  add_to_key(key, to_utf8(options.preamble_file));
  add_to_key(key, options.preamble);
  add_to_key(key, options.language ? std::to_string(static_cast<int>(*options.language)) : "");
  for (const Define& define : options.defines) {
    add_to_key(key, define.name);
    add_to_key(key, define.value);
  }
  for (const std::filesystem::path& folder : options.include_dirs) add_to_key(key, to_utf8(folder));
  for (const std::string& word : options.compiler.command) add_to_key(key, word);
  add_to_key(key, to_utf8(options.compiler.folder));
  return key;
}

}  // namespace

void SharedShader::load(watch::Reloader::Attempt& attempt) {
  const Clock::time_point started_at = Clock::now();
  auto save = std::make_shared<SourceSave>(compiler_);
  save->changed_at = attempt.changed_at;
  if (!take_shortcut(*save, attempt)) compile(*save, attempt);
  save->warnings = attempt.warnings;

  // Its errors are the pipelines' to hold back, and to report.
  std::shared_ptr<const SourceSave> published = std::move(save);
  attempt.finish(true, [&] {
    const std::lock_guard lock(mutex_);
    std::swap(latest_, published);
    read_at_ = started_at;
  });
}

bool SharedShader::take_shortcut(SourceSave& save, watch::Reloader::Attempt& attempt) const {
  std::shared_ptr<const NumberShortcut> shortcut = compiler_->shortcut();
  if (!shortcut) return false;
  Stopwatch stopwatch(save.steps);
  for (const SavedFile& file : shortcut->files) {
    attempt.depend_on(file.path);
    save.files.push_back(read(file.path, save.previewed));
  }
  std::optional<std::vector<std::uint32_t>> numbers = shortcut->numbers_for(save.files);
  stopwatch.lap("read and compare");
  if (numbers) save.take_shortcut(std::move(shortcut), std::move(*numbers));
  return numbers.has_value();
}

void SharedShader::compile(SourceSave& save, watch::Reloader::Attempt& attempt) const {
  // The save may no longer include some of these.
  const SavedFiles read_already = std::exchange(save.files, {});
  attempt.forget_dependencies();
  save.compile([&](const std::filesystem::path& file) {
    if (const auto known = std::ranges::find(save.files, file, &SavedFile::path); known != save.files.end())
      return *known->bytes;
    attempt.depend_on(file);
    const auto early = std::ranges::find(read_already, file, &SavedFile::path);
    return *save.files.emplace_back(early != read_already.end() ? *early : read(file, save.previewed)).bytes;
  });
}

std::shared_ptr<const SourceSave> SharedShader::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

bool SharedShader::was_stale_at(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  if (read_at_ >= time) return false;
  read_at_ = Clock::now();
  const std::shared_ptr<const SourceSave> save = latest_;
  lock.unlock();
  bool previewed = false;
  return std::ranges::any_of(
      save->files, [&](const SavedFile& file) { return *read(file.path, previewed).bytes != *file.bytes; });
}

SavedFile SharedShader::read(const std::filesystem::path& file, bool& previewed) const {
  std::optional<std::string> preview = files_.preview_of(file);
  previewed |= preview.has_value();
  return {file,
          std::make_shared<const Result<std::string>>(preview ? std::move(*preview) : files_.read(file))};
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
  const RuntimeDesc& runtime = environment_.desc;
  SourceCompiler::Desc desc{
      .file = source.file, .text = source.text, .options = compile_options(environment_, *config, source)};
  // A finished shader was validated for some target, which need not be this device.
  desc.is_quick = is_for_driver &&
                  (source.built ? toolchain::is_present() : runtime.instant_numbers || runtime.watch_files);
  // Loop reports, the probe and a later validation name lines.
  desc.options.debug_lines = desc.is_quick || (is_for_driver && runtime.loop_budget != 0);
  // `config` keeps `source` alive.
  if (source.built) {
    desc.fetch = [config, &source] { return Compilation{.shader = *source.built}; };
  } else if (source.original && source.file.empty()) {
    desc.fetch = [] { return Compilation{.shader = fail(codes::file_missing, "the stage has no source")}; };
  } else if (runtime.pack && !source.text) {
    desc.fetch = [this, config, &source] { return load_packed(environment_, *config, source); };
  }
  const auto make = [&]() -> Result<std::shared_ptr<SharedShader>> {
    if (is_for_driver) desc.instrumenter = std::make_unique<Instrumenter>(environment_, no_memory);
    return std::make_shared<SharedShader>(files_, next_key_--, std::move(desc));
  };
  // It costs no compile, so it is not worth sharing.
  if (desc.fetch) return *make();

  std::string key = key_of(source, desc.options);
  add_to_key(key, is_for_driver ? "driver " + no_memory : "host");
  const std::lock_guard lock(mutex_);
  return *shaders_.find_or_make(key, make);
}

}  // namespace kiln::runtime
