#include "shadergen/bake/oven.hpp"

#include <algorithm>

#include "shadergen/bake/cache_entries.hpp"
#include "shadergen/bake/spec_effects.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/pack/format.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/file.hpp"

namespace kiln::bake {
namespace {

/// A variant's entry keeps this many earlier states of its includes, so that going back to one hits.
constexpr std::size_t max_memories = 4;

Result<StoredModule> complete_module(const Draft& draft, const CompileOptions& options) {
  std::vector<StepTime> steps;
  Stopwatch stopwatch(steps);
  Result<Shader> shader = complete_draft(draft, options, stopwatch);
  if (!shader) return errors_of(shader);
  std::vector<pack::SpecEffect> effects = find_spec_effects(*shader, options.target);
  const std::string_view code = spirv::to_bytes(shader->words);
  const std::string facts = pack::encode_record(
      {std::move(shader->reflection), shader->upside_down, std::move(shader->hints), std::move(effects)});
  if (code.size() > pack::max_code_size || facts.size() > pack::max_record_size)
    return fail("bake-limit", "a pack takes no module over 64 MiB, nor one whose reflection is over 4 MiB");
  return StoredModule{compress(code), compress(facts), std::move(shader->warnings)};
}

/// Another program reads its files behind the snapshot's back. It saw the same only if none has changed since
/// the bake began.
bool saw_the_snapshot(const ExternalCompiler& compiler, const Compilation& record,
                      std::chrono::system_clock::time_point start) {
  if (compiler.command.empty()) return true;
  return std::ranges::all_of(record.dependencies, [&](const auto& file) {
    const platform::Expected<platform::File> now = platform::File::open(file);
    return now && now->status().changed < start;
  });
}

}  // namespace

Oven::Oven(const Settings& settings, Snapshot& snapshot, Cache& cache, ChunkStore& chunks)
    : settings_(settings), snapshot_(snapshot), cache_(cache), chunks_(chunks) {}

const Translated* Oven::bake(const Recipe& recipe, std::uint32_t variant) {
  const Source& source = *recipe.source;
  std::vector<Define> defines = pack::defines_of(source.record.axes, variant);
  defines.insert(defines.end(), source.record.defines.begin(), source.record.defines.end());

  pack::Encoder identity;
  identity(builds_, recipe.settings, source.file.native(), snapshot_.get(source.file).digest,
           source.compiler.folder.native(), source.include_dirs.size());
  for (const std::filesystem::path& folder : source.include_dirs) identity(folder.native());
  std::ranges::sort(defines, {}, &Define::name);
  for (const auto& [name, value] : defines) identity(name, value);
  const Digest key = digest_bytes(identity.bytes);
  if (const Translated* recalled = recall(key)) return recalled;

  const CompileOptions options = options_for(source, std::move(defines));
  if (const Translated* shared = bake_by_text(recipe, options, key)) return shared;
  return keep(translate(recipe, options, key));
}

CompileOptions Oven::options_for(const Source& source, std::vector<Define> defines) const {
  CompileOptions options = compile_options(settings_, source, std::move(defines));
  options.read_file = [this](const std::filesystem::path& file) { return snapshot_.get(file).bytes; };
  return options;
}

std::vector<Seen> Oven::seen_by(const Compilation& record) {
  std::vector<Seen> files;
  for (const auto* paths : {&record.dependencies, &record.missing}) {
    for (const std::filesystem::path& path : *paths)
      files.push_back({path.native(), snapshot_.get(path).digest});
  }
  return files;
}

const Translated* Oven::recall(Digest key) {
  const auto is_current = [&](const Seen& file) { return snapshot_.get(file.path).digest == file.digest; };
  for (const Memory& memory : cache_.load<Memories>(key).value_or(Memories())) {
    if (!std::ranges::all_of(memory.files, is_current)) continue;
    const BakedModule* module = recall_module(memory.module_key);
    if (module == nullptr) return nullptr;
    ++cached_;
    return keep({module, memory.module_key, intern(memory.warnings)});
  }
  return nullptr;
}

void Oven::remember(Digest key, std::vector<Seen> files, const Translated& translated) {
  if (translated.module == nullptr) return;
  Memories memories = cache_.load<Memories>(key).value_or(Memories());
  std::erase_if(memories, [&](const Memory& memory) { return memory.files == files; });
  memories.resize(std::min(memories.size(), max_memories - 1));
  memories.insert(memories.begin(), {std::move(files), translated.module_key, *translated.diagnostics});
  cache_.store(key, memories);
}

/// Null if the text does not decide the code. A fault in preprocessing is left for the compile to report.
const Translated* Oven::bake_by_text(const Recipe& recipe, const CompileOptions& options, Digest key) {
  const std::filesystem::path& file = recipe.source->file;
  const Result<std::string>& bytes = snapshot_.get(file).bytes;
  if (!recipe.has_variants || !options.compiler.command.empty() || !bytes ||
      kind_of_source(file, *bytes) != SourceKind::glsl)
    return nullptr;
  Compilation record{.dependencies = {file}};
  const Result<glsl::Expansion> expansion = glsl::expand_source(file, *bytes, options, record);
  if (!expansion || !expansion->decides_code) return nullptr;
  std::vector<Seen> files = seen_by(record);
  const Digest text_key = digest_of(recipe.settings, digest_bytes(expansion->text), files);

  std::unique_lock lock(mutex_);
  const auto [place, is_first] = texts_.try_emplace(text_key);
  Translated& shared = place->second;
  if (!is_first && shared.diagnostics == nullptr) {
    latecomers_.push_back({key, std::move(files), &shared});
    return &shared;
  }
  lock.unlock();
  if (is_first) {
    const Translated translated = translate(recipe, options, key);
    lock.lock();
    shared = translated;
  } else {
    remember(key, std::move(files), shared);
  }
  return &shared;
}

void Oven::cache_latecomers() {
  for (Latecomer& late : latecomers_) remember(late.key, std::move(late.files), *late.translated);
  latecomers_.clear();
}

Translated Oven::translate(const Recipe& recipe, const CompileOptions& options, Digest key) {
  ++compiled_;
  Compilation record;
  Stopwatch stopwatch(record.steps);
  Result<Draft> draft = make_draft(recipe.source->file, options, record, stopwatch);
  if (!draft) return {.diagnostics = intern(draft.error())};

  const Digest module_key =
      digest_of(builds_, recipe.settings, draft->provenance, digest_bytes(spirv::to_bytes(draft->words)),
                pack::encode_record({.upside_down = draft->upside_down, .hints = draft->hints}));
  const Translated translated{make_module(module_key, *draft, options), module_key, intern(draft->warnings)};
  if (draft->inputs_known && saw_the_snapshot(options.compiler, record, start_))
    remember(key, seen_by(record), translated);
  return translated;
}

const BakedModule* Oven::recall_module(Digest key) {
  std::unique_lock lock(mutex_);
  if (const auto found = modules_.find(key); found != modules_.end()) return &found->second;
  lock.unlock();
  std::optional<StoredModule> stored = cache_.load<StoredModule>(key);
  if (!stored) return nullptr;
  const BakedModule module{true, chunks_.add(std::move(stored->code)), chunks_.add(std::move(stored->facts)),
                           intern(stored->warnings)};
  lock.lock();
  return &modules_.try_emplace(key, module).first->second;
}

const BakedModule* Oven::make_module(Digest key, const Draft& draft, const CompileOptions& options) {
  if (const BakedModule* known = recall_module(key)) return known;
  std::unique_lock lock(mutex_);
  const auto [place, is_first] = modules_.try_emplace(key);
  BakedModule& module = place->second;
  lock.unlock();
  if (!is_first) return &module;

  if (Result<StoredModule> stored = complete_module(draft, options)) {
    cache_.store(key, *stored);
    module = {true, chunks_.add(std::move(stored->code)), chunks_.add(std::move(stored->facts)),
              intern(stored->warnings)};
  } else {
    module.diagnostics = intern(stored.error());
  }
  return &module;
}

/// Thousands of variants may fail with the same page of errors.
const Diagnostics* Oven::intern(const Diagnostics& diagnostics) {
  const Digest key = digest_of(diagnostics);
  const std::lock_guard lock(mutex_);
  return &diagnostics_.try_emplace(key, diagnostics).first->second;
}

const Translated* Oven::keep(const Translated& translated) {
  const std::lock_guard lock(mutex_);
  return &others_.emplace_back(translated);
}

}  // namespace kiln::bake
