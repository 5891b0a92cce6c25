#include "engine/runtime/source_save.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/stopwatch.hpp"

namespace kiln::runtime {
namespace {

std::vector<Stage> stages_of(const CompiledSource& compiled) {
  std::vector<Stage> stages;
  std::ranges::transform(compiled.entry_points, std::back_inserter(stages), &EntryPointName::stage);
  return stages;
}

}  // namespace

std::optional<std::vector<std::uint32_t>> NumberShortcut::numbers_for(const SavedFiles& later) const {
  std::vector<instrument::LiteralMap::Save> changed;
  for (std::size_t at = 0; at < files.size(); ++at) {
    const Result<std::string>& before = *files[at].bytes;
    const Result<std::string>& after = *later[at].bytes;
    if (before == after) continue;
    if (!before || !after) return std::nullopt;
    changed.push_back({files[at].path, *after});
  }
  return literals->numbers_for(changed);
}

CompileOptions SourceCompiler::options_with(FileReader read_file) const {
  CompileOptions options = desc.options;
  options.read_file = [this, read = std::move(read_file)](const std::filesystem::path& file) {
    // It is no file, so there is nothing to watch, and nothing for a tool to edit.
    return desc.text && file == desc.file ? Result<std::string>(*desc.text) : read(file);
  };
  return options;
}

std::shared_ptr<const NumberShortcut> SourceCompiler::shortcut() const {
  const std::lock_guard lock(mutex_);
  return shortcut_;
}

void SourceCompiler::set_shortcut(std::shared_ptr<const NumberShortcut> shortcut) {
  const std::lock_guard lock(mutex_);
  std::swap(shortcut_, shortcut);
}

void SourceSave::compile(const FileReader& read_file) {
  compiled_.get([&] { return run_compiler(read_file, steps); });
}

void SourceSave::take_shortcut(std::shared_ptr<const NumberShortcut> shortcut,
                               std::vector<std::uint32_t> numbers) {
  taken_ = std::move(shortcut);
  numbers_ = std::move(numbers);
}

const CompiledSource& SourceSave::compiled() const {
  return compiled_.get([&] {
    std::vector<StepTime> times;
    return run_compiler(own_files(), times);
  });
}

const Result<Twin>& SourceSave::twin() const {
  return twin_.get(
      [&] { return compiler_->desc.instrumenter->twin_of(*compiled().shader, stages_of(compiled())); });
}

const Diagnostics& SourceSave::complete() const {
  const auto make = [&] {
    Completion completion;
    if (compiled().code) completion.shortcut = make_shortcut();
    if (compiled().check_unreachable) completion.diagnostics = compiled().check_unreachable();
    return completion;
  };
  return completion_.get(make).diagnostics;
}

const NumberShortcut* SourceSave::shortcut() const {
  const Completion* completion = completion_.peek();
  return completion != nullptr ? completion->shortcut.get() : taken_.get();
}

CompiledSource SourceSave::run_compiler(const FileReader& read_file, std::vector<StepTime>& times) const {
  const SourceCompiler::Desc& desc = compiler_->desc;
  QuickCompilation quick =
      desc.fetch ? QuickCompilation{desc.fetch()}
                 : toolchain::compile(desc.file, compiler_->options_with(read_file), desc.is_quick);
  std::ranges::move(quick.compilation.steps, std::back_inserter(times));
  CompiledSource compiled{.shader = std::move(quick.compilation.shader),
                          .tokens = std::move(quick.tokens),
                          .check_unreachable = std::move(quick.check_unreachable)};
  if (!compiled.shader) return compiled;

  Stopwatch stopwatch(times);
  compiled.entry_points = entry_points_of(*compiled.shader);
  if (!desc.instrumenter) return compiled;
  compiled.code = std::make_shared<const InstrumentedCode>(
      desc.instrumenter->run(*compiled.shader, stages_of(compiled), !desc.is_quick));
  stopwatch.lap("instrument");
  return compiled;
}

std::shared_ptr<const NumberShortcut> SourceSave::make_shortcut() const {
  const Result<Twin>& made = twin();
  if (made && taken_ && made->code == taken_->twin && made->numbers == numbers_) return taken_;
  std::shared_ptr<const NumberShortcut> shortcut;
  if (made && compiled().tokens) {
    if (auto literals = toolchain::map_literals(*compiled().tokens, compiler_->desc.options.target,
                                                *compiled().shader, made->plan))
      shortcut =
          std::make_shared<const NumberShortcut>(NumberShortcut{files, made->code, std::move(literals)});
  }
  compiler_->set_shortcut(shortcut);
  return shortcut;
}

/// The disk may have moved on since.
FileReader SourceSave::own_files() const {
  return [this](const std::filesystem::path& file) -> Result<std::string> {
    const auto found = std::ranges::find(files, file, &SavedFile::path);
    if (found == files.end()) return fail(codes::file_missing, "no such file", to_utf8(file));
    return *found->bytes;
  };
}

}  // namespace kiln::runtime
