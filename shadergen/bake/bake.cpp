#include "shadergen/bake/bake.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/bake/compile_record.hpp"
#include "shadergen/bake/grouped_diagnostics.hpp"
#include "shadergen/bake/variant_compiler.hpp"
#include "shadergen/base/job_queue.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/hlsl/command_line.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/pack/records.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/process.hpp"
#include "shadergen/platform/system.hpp"

namespace kiln::bake {
namespace {

struct BakeTask {
  std::uint32_t source = 0;
  std::uint32_t variant = 0;
  const Translated* result = nullptr;
  /// In place of a refused module's own errors, which name no line.
  const Diagnostics* refusal = nullptr;
};

class Baker {
 public:
  Baker(std::vector<BakeSource> sources, const Settings& settings)
      : sources_(std::move(sources)),
        settings_(settings),
        inputs_(settings.read_file),
        cache_(settings.cache, settings.max_cache_bytes),
        compiler_(settings, inputs_, cache_, *pack_.chunks) {}

  Outcome run() {
    if (Result<void> planned = plan(); !planned) return {.diagnostics = std::move(planned.error())};
    work();
    if (is_cancelled()) return {};
    explain_refusals();
    collect();
    for (const auto& [path, file] : inputs_.files())
      (file.is_absent() ? outcome_.missing : outcome_.dependencies).emplace_back(utf8_path(path));
    if (settings_.shard) pack_.shard = shard_note();
    for (Diagnostic& warning : cache_.close()) outcome_.diagnostics.push_back(std::move(warning));
    if (outcome_.counts.failed == 0 && !settings_.record.empty()) record_modules();
    if (outcome_.counts.failed == 0) outcome_.contents = std::move(pack_);
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] bool is_cancelled() const { return settings_.is_cancelled && settings_.is_cancelled(); }

  /// Puts everything in an order of its own, and deals the variants to the shards in turn.
  Result<void> plan() {
    std::ranges::stable_sort(sources_, {},
                             [](const BakeSource& source) { return std::string_view(source.record.name); });
    const Shard shard = settings_.shard.value_or(Shard());
    std::size_t dealt = 0;
    for (BakeSource& source : sources_) {
      std::ranges::sort(source.record.axes, {}, &VariantAxis::name);
      std::ranges::sort(source.record.defines, {}, &Define::name);
      KILN_TRY(const std::vector<std::uint32_t> variants, variants_of(source, dealt));
      for (const std::uint32_t variant : variants) {
        if (dealt++ % shard.count + 1 == shard.index)
          tasks_.push_back({static_cast<std::uint32_t>(keyed_sources_.size()), variant});
      }
      keyed_sources_.push_back({&source, digest_settings(source), variants.size() > 1});
      if (settings_.shard)
        plan_ = digest_of(plan_, keyed_sources_.back().settings, pack::encode_record(source.record), variants,
                          digest_bytes(inputs_.get(source.file).bytes.value_or("")));
    }
    return {};
  }

  Result<std::vector<std::uint32_t>> variants_of(const BakeSource& source, std::size_t so_far) const {
    const PackedShader& shader = source.record;
    const std::string file = to_utf8(source.file);
    if (!keyed_sources_.empty() && keyed_sources_.back().source->record.name == shader.name) {
      return fail(codes::bake_name,
                  fmt::format("its name in the pack, \"{}\", is also that of {}", shader.name,
                              to_utf8(keyed_sources_.back().source->file)),
                  file);
    }
    if (pack::combinations_of(shader.axes) > pack::max_combinations) {
      return fail(codes::bake_limit,
                  fmt::format("its axes make more than {} combinations", pack::max_combinations), file);
    }
    std::vector<std::uint32_t> variants =
        project::included_variants(shader.axes, source.exclusions, max_variants - so_far + 1);
    if (variants.empty()) return fail(codes::bad_variant, "the exclusions leave none of its variants", file);
    if (so_far + variants.size() > max_variants)
      return fail(codes::bake_limit, fmt::format("the bake has more than {} variants", max_variants), file);
    return variants;
  }

  Digest digest_settings(const BakeSource& source) {
    const project::SourceSettings& own = source.settings;
    ExternalCompiler compiler = source.compiler;
    if (own.is_hlsl_or_slang(source.file, compiler))
      compiler.command = {hlsl::compiler_for(hlsl::language_of(source.file, own.language))};
    const Target& target = settings_.code.target;
    Digest digest =
        digest_of(versions_, to_string(target.vulkan), target.spirv ? to_string(*target.spirv) : "",
                  target.scalar_block_layout, settings_.code.optimize, settings_.code.keep_names,
                  settings_.code.stage, own.stage, own.entry_point, own.preamble, compiler.command);
    // An argument that names a file may be a script, and so as much the compiler as the program is.
    for (const std::string& word : compiler.command) {
      const std::filesystem::path file = &word == compiler.command.data()
                                             ? platform::find_program(word, compiler.folder).value_or("")
                                             : platform::joined(compiler.folder, utf8_path(word));
      if (!platform::is_plain_file(file)) continue;
      const auto [tool, is_new] = tools_.try_emplace(file);
      if (is_new) {
        tool->second = digest_file(file);
        outcome_.dependencies.push_back(file);
      }
      digest = digest_of(digest, tool->second);
    }
    return digest;
  }

  /// Calls `run(at)` for each number below `count`, on as many threads as the bake may use.
  void in_parallel(std::size_t count, const std::function<void(std::size_t)>& run) const {
    std::atomic<std::size_t> next = 0;
    const auto take_tasks = [&] {
      for (std::size_t at = next++; at < count && !is_cancelled(); at = next++) run(at);
    };
    const std::size_t jobs = std::min(settings_.jobs != 0 ? settings_.jobs : platform::usable_cores(), count);
    JobQueue helpers(std::max<std::size_t>(jobs, 1) - 1);
    for (std::size_t job = 1; job < jobs; ++job) helpers.run(take_tasks);
    take_tasks();
    helpers.wait_until_idle();
  }

  /// So that no job is left alone with a large shader at the end. A file's size stands for its cost.
  std::vector<BakeTask*> largest_first() {
    std::vector<std::uint64_t> sizes;
    sizes.reserve(sources_.size());
    for (const BakeSource& source : sources_)
      sizes.push_back(platform::status_of(source.file).value_or(platform::FileStatus()).size);
    std::vector<BakeTask*> order;
    order.reserve(tasks_.size());
    for (BakeTask& task : tasks_) order.push_back(&task);
    std::ranges::stable_sort(order, std::greater(),
                             [&](const BakeTask* task) { return sizes[task->source]; });
    return order;
  }

  void work() {
    const std::vector<BakeTask*> order = largest_first();
    std::atomic<std::size_t> done = 0;
    in_parallel(tasks_.size(), [&](std::size_t at) {
      BakeTask& task = *order[at];
      task.result = compiler_.bake(keyed_sources_[task.source], task.variant);
      if (settings_.progress) settings_.progress(++done, tasks_.size());
    });
    compiler_.store_pending();
  }

  /// Variants of one text share a result, and so the lines too.
  void explain_refusals() {
    std::map<const Translated*, std::vector<BakeTask*>> by_result;
    for (BakeTask& task : tasks_) {
      if (task.result->module != nullptr && !task.result->module->good)
        by_result[task.result].push_back(&task);
    }
    const std::vector refused(by_result.begin(), by_result.end());
    in_parallel(refused.size(), [&](std::size_t at) {
      const auto& [result, tasks] = refused[at];
      const Diagnostics* refusal =
          compiler_.explain(sources_[tasks[0]->source], tasks[0]->variant, *result->module);
      for (BakeTask* task : tasks) task->refusal = refusal;
    });
  }

  void collect() {
    pack_.target = settings_.code.target;
    for (const BakeSource& source : sources_) pack_.shaders.push_back({.record = source.record});
    outcome_.counts = {
        .variants = tasks_.size(), .compiled = compiler_.compiled(), .cached = compiler_.cached()};
    GroupedDiagnostics faults;
    for (const auto& [source, variant, result, refusal] : tasks_) {
      const BakedModule* module = result->module;
      faults.add(*result->diagnostics, sources_[source], variant);
      if (module != nullptr)
        faults.add(refusal != nullptr ? *refusal : *module->diagnostics, sources_[source], variant);
      if (module != nullptr && module->good) {
        pack_.shaders[source].variants.push_back({variant, module->code, module->metadata});
      } else {
        ++outcome_.counts.failed;
      }
    }
    outcome_.diagnostics = faults.list();
    outcome_.attributed = faults.attributed();
  }

  void record_modules() const {
    std::vector<RecordedSource> recorded;
    for (std::size_t at = 0; at < sources_.size(); ++at) {
      const BakeSource& source = sources_[at];
      if (pack_.shaders[at].variants.empty()) continue;
      recorded.push_back({source.file,
                          project::compile_options(settings_.code, source, source.record.defines),
                          source.record.axes});
      for (const BakedVariant& variant : pack_.shaders[at].variants)
        recorded.back().modules.push_back({variant.number, pack_.chunks->hash_of(variant.code)});
    }
    record_sources(settings_.record, recorded);
  }

  [[nodiscard]] ShardNote shard_note() const {
    ShardNote note{.shard = *settings_.shard, .plan = plan_};
    const std::filesystem::path root = utf8_path(project::absolute_name(settings_.root / "."));
    for (const auto& [path, file] : inputs_.files()) {
      const std::filesystem::path full = utf8_path(project::absolute_name(utf8_path(path)));
      const std::filesystem::path name = platform::relative_path(full, root);
      note.files.push_back(
          {to_utf8(name.empty() ? full : name), file.bytes ? digest_bytes(*file.bytes) : Digest()});
    }
    std::ranges::sort(note.files, {}, &FileDigest::path);
    return note;
  }

  std::vector<BakeSource> sources_;
  const Settings& settings_;
  Digest versions_ = digest_versions();
  std::map<std::filesystem::path, Digest> tools_;
  std::vector<KeyedSource> keyed_sources_;
  std::vector<BakeTask> tasks_;
  Digest plan_;
  InputFiles inputs_;
  Cache cache_;
  BakedPack pack_;
  VariantCompiler compiler_;
  Outcome outcome_;
};

}  // namespace

Outcome bake(std::vector<BakeSource> sources, const Settings& settings) {
  return Baker(std::move(sources), settings).run();
}

}  // namespace kiln::bake
