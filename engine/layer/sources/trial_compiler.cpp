#include "engine/layer/sources/trial_compiler.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/try.hpp"
#include "shadergen/compile/draft.hpp"

namespace kiln::layer {
namespace {

/// About 64 MiB.
constexpr std::size_t max_features_kept = std::size_t{8} << 20;

bake::Digest trial_key(const ShaderSource& source, Version spirv) {
  std::vector<std::string> words{to_utf8(source.file), to_utf8(source.preamble_file), source.preamble};
  for (const Define& define : source.defines) words.push_back("-D" + define.name + '=' + define.value);
  for (const std::filesystem::path& folder : source.include_dirs) words.push_back("-I" + to_utf8(folder));
  return bake::digest_of(words, source.stage, source.language, spirv.minor);
}

std::string undeclared_identifier(const Diagnostics& errors) {
  const auto error = std::ranges::find(errors, Severity::error, &Diagnostic::severity);
  constexpr std::string_view start = "undeclared identifier '";
  if (!error->message.starts_with(start)) return {};
  return error->message.substr(start.size(), error->message.find('\'', start.size()) - start.size());
}

Version version_of(const ModuleDesc& module) {
  return {1, static_cast<std::uint8_t>(std::min(module.words[1] >> 8 & 0xFF, 6U))};
}

Result<std::vector<spirv::Word>> words_of(const ShaderSource& source, Version version, FileReader reader,
                                          Compilation& record) {
  const CompileOptions options{.target = {.spirv = version},
                               .include_dirs = source.include_dirs,
                               .defines = source.defines,
                               .stage = source.stage,
                               .read_file = std::move(reader),
                               .preamble_file = source.preamble_file,
                               .preamble = source.preamble,
                               .language = source.language};
  // Starting dxc or slangc would take over the program's SIGCHLD.
  if (kind_of_source(source.file, {}, source.language) == SourceKind::hlsl_or_slang)
    return fail(codes::source_language, "it is not GLSL");
  Stopwatch stopwatch(record.steps);
  KILN_TRY(Draft draft, make_draft(source.file, options, record, stopwatch, Unreachable::checked_later));
  return std::move(draft.words);
}

}  // namespace

std::function<bool()> check_against(ShaderSource source, const SoughtModule& module) {
  const ModuleDesc& desc = module.desc;
  // Loosely equal code may round differently, so only optimized modules are held to no more than that.
  const Likeness likeness = module.fingerprint.looks_optimized ? Likeness::loose : Likeness::strict;
  return [checked = std::move(source), version = version_of(desc), likeness,
          wanted = fingerprint_of(desc.words, desc.stage, likeness, desc.entry_point), stage = desc.stage] {
    Compilation record;
    const Result<std::vector<spirv::Word>> words = words_of(checked, version, {}, record);
    const std::optional<Fingerprint> made = words ? fingerprint_of(*words, stage, likeness) : std::nullopt;
    return made && wanted && made->has_same_code(*wanted);
  };
}

FileReader TrialCompiler::reader() {
  return [this](const std::filesystem::path& file) { return tree_.read(file).bytes; };
}

std::shared_ptr<Trial> TrialCompiler::compile(ShaderSource source, const SoughtModule& module) {
  if (features_kept_ > max_features_kept) {
    trials_.clear();
    features_kept_ = 0;
  }
  source.stage = module.desc.stage;
  const Version spirv = version_of(module.desc);
  std::shared_ptr<Trial>& trial = trials_[trial_key(source, spirv)];
  if (trial) return trial;

  trial = std::make_shared<Trial>(Trial{std::move(source), spirv});
  Compilation record;
  const Result<std::vector<spirv::Word>> words = words_of(trial->source, spirv, reader(), record);
  if (words) trial->fingerprint = fingerprint_of(*words, module.desc.stage, Likeness::strict);
  if (!words) trial->undeclared = undeclared_identifier(words.error());
  for (const std::filesystem::path& file : record.dependencies)
    trial->files.push_back({file, tree_.read(file).digest});
  constexpr std::size_t features_in_a_trial = 256;
  features_kept_ += features_in_a_trial + (words ? words->size() / 2 : 0);
  return trial;
}

std::size_t TrialCompiler::distance(Trial& trial, SoughtModule& module, bool is_thorough) {
  if (!trial.fingerprint) return farthest;
  const Fingerprint& wanted = module.fingerprint;
  const std::size_t strict = distance_between(*trial.fingerprint, wanted);
  // Optimizing may drop a part of the interface, but adds none.
  if (strict == 0 || !(is_thorough || wanted.looks_optimized) ||
      !std::ranges::includes(trial.fingerprint->interface_items, wanted.interface_items))
    return strict;

  const ModuleDesc& desc = module.desc;
  if (!module.loose)
    module.loose.emplace(fingerprint_of(desc.words, desc.stage, Likeness::loose, desc.entry_point));
  if (!trial.loose) {
    Compilation record;
    const Result<std::vector<spirv::Word>> words = words_of(trial.source, trial.spirv, reader(), record);
    trial.loose.emplace(words ? fingerprint_of(*words, desc.stage, Likeness::loose) : std::nullopt);
  }
  return *trial.loose && *module.loose ? std::min(strict, distance_between(**trial.loose, **module.loose))
                                       : strict;
}

bool TrialCompiler::reproduces(const std::filesystem::path& file, CompileOptions options,
                               const ModuleDesc& module) {
  options.read_file = reader();
  const Result<Shader> shader = kiln::compile(file, options).shader;
  return shader && shader->words == module.words;
}

}  // namespace kiln::layer
