#include "shadergen/bake/variant_compiler.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/bake/cache_entries.hpp"
#include "shadergen/base/error.hpp"
#include "shadergen/compile/refusals.hpp"
#include "shadergen/frontends/dialects/detect.hpp"
#include "shadergen/frontends/glsl/printer.hpp"
#include "shadergen/pack/format.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/file.hpp"

namespace kiln::bake {
namespace {

/// A variant's entry keeps this many earlier states of its includes, so that undoing an edit is a
/// cache hit.
constexpr std::size_t max_cached_variants = 4;

Result<CachedModule> complete_module(const Draft& draft, const CompileOptions& options) {
  std::vector<StepTime> steps;
  Stopwatch stopwatch(steps);
  Result<Shader> shader = complete_draft(draft, options, stopwatch);
  if (!shader) return errors_of(shader);
  std::vector<pack::SpecEffect> effects = find_spec_effects(*shader, options.target);
  const std::string_view code = spirv::to_bytes(shader->words);
  const std::string metadata =
      pack::encode_record({std::move(shader->reflection), shader->upside_down, std::move(shader->hints),
                           std::move(effects), std::move(shader->opengl)});
  if (code.size() > pack::max_code_size || metadata.size() > pack::max_record_size)
    return fail(codes::bake_limit,
                "a pack takes no module over 64 MiB, nor one whose reflection is over 4 MiB");
  return CachedModule{compress(code), compress(metadata), std::move(shader->warnings)};
}

/// An external compiler reads from the disk, not from InputFiles. The two agree only if no file has changed
/// since the bake began.
bool read_the_same_inputs(const ExternalCompiler& compiler, const Compilation& record,
                          std::chrono::system_clock::time_point start) {
  if (compiler.command.empty()) return true;
  return std::ranges::all_of(record.dependencies, [&](const auto& file) {
    const platform::Expected<platform::File> now = platform::File::open(file);
    return now && now->status().changed < start;
  });
}

std::vector<Define> defines_of(const BakeSource& source, std::uint32_t variant) {
  std::vector<Define> defines = pack::defines_of(source.record.axes, variant);
  defines.insert(defines.end(), source.record.defines.begin(), source.record.defines.end());
  std::ranges::sort(defines, {}, &Define::name);
  return defines;
}

}  // namespace

CompileOptions VariantCompiler::options_for(const BakeSource& source, std::vector<Define> defines) {
  CompileOptions options = project::compile_options(settings_.code, source, std::move(defines));
  options.read_file = [this](const std::filesystem::path& file) { return inputs_.get(file).bytes; };
  return options;
}

const Diagnostics* VariantCompiler::explain(const BakeSource& source, std::uint32_t variant,
                                            const BakedModule& refused) {
  return intern(
      explain_refusal(source.file, options_for(source, defines_of(source, variant)), *refused.diagnostics));
}

const Translated* VariantCompiler::bake(const KeyedSource& keyed, std::uint32_t variant) {
  const BakeSource& source = *keyed.source;
  std::vector<Define> defines = defines_of(source, variant);

  pack::Encoder identity;
  identity(builds_, keyed.settings, source.file, inputs_.get(source.file).digest, source.compiler.folder,
           source.settings.preamble_file, source.include_dirs, defines);
  const Digest key = digest_bytes(identity.bytes);
  if (const Translated* cached = load_variant(key)) return cached;

  const CompileOptions options = options_for(source, std::move(defines));
  if (const Translated* shared = compile_once_per_text(keyed, options, key)) return shared;
  return keep(translate(keyed, options, key));
}

std::vector<FileDigest> VariantCompiler::digests_of(const Compilation& record) {
  std::vector<FileDigest> files;
  for (const auto* paths : {&record.dependencies, &record.missing}) {
    for (const std::filesystem::path& path : *paths)
      files.push_back({to_utf8(path), inputs_.get(path).digest});
  }
  return files;
}

const Translated* VariantCompiler::load_variant(Digest key) {
  const auto is_current = [&](const FileDigest& file) {
    return inputs_.get(utf8_path(file.path)).digest == file.digest;
  };
  for (const CachedVariant& entry : cache_.load<CachedVariants>(key).value_or(CachedVariants())) {
    if (!std::ranges::all_of(entry.files, is_current)) continue;
    const BakedModule* module = load_module(entry.module_key);
    if (module == nullptr) return nullptr;
    ++cached_;
    return keep({module, entry.module_key, intern(entry.warnings)});
  }
  return nullptr;
}

void VariantCompiler::store_variant(Digest key, std::vector<FileDigest> files, const Translated& translated) {
  if (translated.module == nullptr) return;
  CachedVariants entries = cache_.load<CachedVariants>(key).value_or(CachedVariants());
  std::erase_if(entries, [&](const CachedVariant& entry) { return entry.files == files; });
  entries.resize(std::min(entries.size(), max_cached_variants - 1));
  entries.insert(entries.begin(), {std::move(files), translated.module_key, *translated.diagnostics});
  cache_.store(key, entries);
}

/// Null unless it is GLSL with variants. A fault in preprocessing is left for the compile to report.
const Translated* VariantCompiler::compile_once_per_text(const KeyedSource& keyed,
                                                         const CompileOptions& options, Digest key) {
  const std::filesystem::path& file = keyed.source->file;
  const Result<std::string>& bytes = inputs_.get(file).bytes;
  if (!keyed.has_variants || !options.compiler.command.empty() || !bytes ||
      kind_of_source(file, *bytes, options.language) != SourceKind::glsl)
    return nullptr;
  Compilation record{.dependencies = {file}};
  Result<glsl::TokenStream> stream = glsl::read_source(file, *bytes, options, record);
  if (!stream) return nullptr;
  std::vector<FileDigest> files = digests_of(record);
  const Digest text_key = digest_of(keyed.settings, digest_bytes(glsl::print_with_lines(*stream)),
                                    stream->warnings, pack::encode_record({.hints = stream->hints}), files);

  std::unique_lock lock(mutex_);
  const auto [place, is_first] = texts_.try_emplace(text_key);
  Translated& shared = place->second;
  if (!is_first && shared.diagnostics == nullptr) {
    pending_.push_back({key, std::move(files), &shared});
    return &shared;
  }
  lock.unlock();
  if (is_first) {
    const Translated translated =
        complete(glsl::compile_tokens(std::move(*stream)), record, keyed, options, key);
    lock.lock();
    shared = translated;
  } else {
    store_variant(key, std::move(files), shared);
  }
  return &shared;
}

void VariantCompiler::store_pending() {
  for (PendingEntry& entry : pending_) store_variant(entry.key, std::move(entry.files), *entry.translated);
  pending_.clear();
}

Translated VariantCompiler::translate(const KeyedSource& keyed, const CompileOptions& options, Digest key) {
  Compilation record;
  Stopwatch stopwatch(record.steps);
  return complete(make_draft(keyed.source->file, options, record, stopwatch), record, keyed, options, key);
}

Translated VariantCompiler::complete(const Result<Draft>& draft, const Compilation& record,
                                     const KeyedSource& keyed, const CompileOptions& options, Digest key) {
  ++compiled_;
  if (!draft) return {.diagnostics = intern(draft.error())};

  const Digest module_key =
      digest_of(builds_, keyed.settings, draft->provenance, digest_bytes(spirv::to_bytes(draft->words)),
                pack::encode_record(
                    {.upside_down = draft->upside_down, .hints = draft->hints, .opengl = draft->opengl}));
  const Translated translated{make_module(module_key, *draft, options), module_key, intern(draft->warnings)};
  if (draft->inputs_known && read_the_same_inputs(options.compiler, record, start_))
    store_variant(key, digests_of(record), translated);
  return translated;
}

const BakedModule* VariantCompiler::load_module(Digest key) {
  std::unique_lock lock(mutex_);
  if (const auto found = modules_.find(key); found != modules_.end()) return &found->second;
  lock.unlock();
  std::optional<CachedModule> stored = cache_.load<CachedModule>(key);
  if (!stored) return nullptr;
  const BakedModule module{true, chunks_.add(std::move(stored->code)),
                           chunks_.add(std::move(stored->metadata)), intern(stored->warnings)};
  lock.lock();
  return &modules_.try_emplace(key, module).first->second;
}

const BakedModule* VariantCompiler::make_module(Digest key, const Draft& draft,
                                                const CompileOptions& options) {
  if (const BakedModule* known = load_module(key)) return known;
  std::unique_lock lock(mutex_);
  const auto [place, is_first] = modules_.try_emplace(key);
  BakedModule& module = place->second;
  lock.unlock();
  if (!is_first) return &module;

  if (Result<CachedModule> stored = complete_module(draft, options)) {
    cache_.store(key, *stored);
    module = {true, chunks_.add(std::move(stored->code)), chunks_.add(std::move(stored->metadata)),
              intern(stored->warnings)};
  } else {
    module.diagnostics = intern(stored.error());
  }
  return &module;
}

/// Thousands of variants may fail with the same page of errors.
const Diagnostics* VariantCompiler::intern(const Diagnostics& diagnostics) {
  pack::Encoder identity;
  identity(diagnostics);
  range_fields(identity, diagnostics);
  const Digest key = digest_bytes(identity.bytes);
  const std::lock_guard lock(mutex_);
  return &diagnostics_.try_emplace(key, diagnostics).first->second;
}

const Translated* VariantCompiler::keep(const Translated& translated) {
  const std::lock_guard lock(mutex_);
  return &others_.emplace_back(translated);
}

}  // namespace kiln::bake
