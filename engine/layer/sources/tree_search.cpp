#include "engine/layer/sources/tree_search.hpp"

#include <algorithm>

#include "shadergen/compile/draft.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::layer {
namespace {

namespace fs = std::filesystem;

/// Of the sources that do not make a module with known flags, the nearest few have their defines inferred.
constexpr std::size_t max_inferred_sources = 8;

ShaderSource source_of_record(const bake::RecordedSource& recorded) {
  const CompileOptions& options = recorded.options;
  // Only the folder is resolved, since a source may be a link, and its includes are sought beside that.
  ShaderSource source(platform::real_path(recorded.file.parent_path()) / recorded.file.filename());
  source.entry_point = options.entry_point;
  source.defines = options.defines;
  source.include_dirs = options.include_dirs;
  source.preamble_file = options.preamble_file;
  source.preamble = options.preamble;
  source.language = options.language;
  source.compiler = options.compiler;
  return source;
}

/// Narrows the list, unless that would leave nothing.
void prefer(std::vector<Fit>& fits, const auto& is_better) {
  const auto is_worse = [&](const Fit& fit) { return !is_better(*fit.trial().fingerprint); };
  if (!std::ranges::all_of(fits, is_worse)) std::erase_if(fits, is_worse);
}

}  // namespace

/// Follows each lead in turn. Only if none is confirmed are all the sources compiled.
class TreeSearch::Query {
 public:
  Query(TreeSearch& owner, const ModuleDesc& module, Fingerprint fingerprint)
      : owner_(owner),
        tree_(owner.tree()),
        module_{module, std::move(fingerprint)},
        origin_(debug_origin_of(module.words)) {}

  Findings run(std::span<const bake::RecordedSource> recorded,
               std::optional<std::chrono::system_clock::time_point> start) {
    if (!origin_.file.empty() && origin_.may_be_glsl) follow_debug_information();
    for (const bake::RecordedSource& source : recorded) {
      if (!source.is_inferred) follow_record(source);
    }
    found_.outputs = tree_.modules_equal_to(spirv::to_bytes(module_.desc.words));
    for (const fs::path& output : found_.outputs) follow_output(output);
    add_originals();

    if (found_.sources.empty() && origin_.may_be_glsl) compile_all();
    if (found_.sources.empty() && stale_.empty()) recall_earlier_runs(recorded);
    if (found_.sources.empty() && stale_.empty()) weigh_near_misses(start);
    for (Candidate& candidate : stale_) {
      if (!has_file(found_.sources, candidate.source.file)) found_.sources.push_back(std::move(candidate));
    }
    return std::move(found_);
  }

 private:
  static bool has_file(std::span<const Candidate> candidates, const fs::path& file) {
    return std::ranges::any_of(candidates, [&](const Candidate& other) { return other.source.file == file; });
  }

  const SourceOutlines::Closure& closure_of(const ShaderSource& source) {
    return owner_.outlines_.closure_of(source.file, source.include_dirs);
  }

  void add_exact(const Fit& fit, Evidence evidence) {
    if (has_file(found_.sources, fit.trial().source.file)) return;
    for (const std::shared_ptr<Trial>& trial : fit.trials)
      found_.sources.push_back({trial->source, evidence, trial->files});
  }

  void add_stale(ShaderSource source, Evidence evidence) {
    if (has_file(stale_, source.file)) return;
    source.stage = module_.desc.stage;
    Candidate candidate{source, evidence, {}, true, check_against(source, module_)};
    // A compile that failed may have stopped short of some includes, so all that it might read are listed.
    for (const fs::path& file : closure_of(source).files)
      candidate.files.push_back({file, tree_.read(file).digest});
    stale_.push_back(std::move(candidate));
  }

  /// A build may compile a copy of the file that the user edits.
  void add_originals() {
    for (const Candidate& copy : std::vector(found_.sources)) {
      if (copy.evidence != Evidence::named_output) continue;
      for (const fs::path& file : tree_.files_ending_like(copy.source.file.filename())) {
        if (has_file(found_.sources, file) || tree_.read(file).digest != copy.files.front().digest) continue;
        ShaderSource source(file);
        source.defines = copy.source.defines;
        if (const Fit fit = owner_.flags_.try_known_flags(source, module_); fit.is_exact())
          add_exact(fit, Evidence::named_output);
      }
    }
  }

  /// Whether it could be the module's source after some edits.
  bool resembles(const Fit& fit) {
    const Fingerprint& wanted = module_.fingerprint;
    if (2 * closure_of(fit.trial().source).count_spelt(wanted.names) < wanted.names.size()) return false;
    const std::optional<Fingerprint>& made = fit.trial().fingerprint;
    return !made ||
           2 * count_shared(made->interface_items, wanted.interface_items) >= wanted.interface_items.size();
  }

  /// Confirms those of equally likely sources that make the module. Returns the others that resemble it, if
  /// none does.
  std::optional<std::vector<Fit>> confirm(std::span<const ShaderSource> sources, Evidence evidence) {
    std::vector<Fit> fits;
    for (const ShaderSource& source : sources) {
      if (has_file(found_.sources, source.file)) return std::nullopt;
      if (fits.empty() || owner_.may_go_on_()) fits.push_back(owner_.flags_.try_known_flags(source, module_));
    }
    if (std::ranges::none_of(fits, &Fit::is_exact)) {
      for (Fit& fit : fits) fit = owner_.flags_.infer_defines(std::move(fit), module_);
    }
    if (std::ranges::none_of(fits, &Fit::is_exact)) {
      std::erase_if(fits, [&](const Fit& fit) { return !resembles(fit); });
      return fits;
    }
    for (const Fit& fit : fits) {
      if (fit.is_exact()) add_exact(fit, evidence);
    }
    return std::nullopt;
  }

  /// The file itself, or if the project has moved since it was built, those that end as it does.
  SourceTree::Paths files_for(const fs::path& named) {
    const bool has_root = !platform::root_of(named).empty();
    const fs::path real = platform::real_path(named.parent_path()) / named.filename();
    if (has_root && tree_.covers(real) && tree_.read(real).bytes) return {real};
    if (has_root && platform::is_present(real)) found_.source_elsewhere = real;
    return tree_.files_ending_like(platform::normal_path(named));
  }

  void follow_debug_information() {
    std::vector<ShaderSource> sources;
    for (const fs::path& file : files_for(origin_.file)) sources.emplace_back(file).defines = origin_.defines;
    const std::optional<std::vector<Fit>> alike = confirm(sources, Evidence::debug_information);
    if (!alike || alike->size() != 1) return;
    ShaderSource source = alike->front().trial().source;
    if (!origin_.defines.empty()) source.defines = origin_.defines;
    add_stale(source, Evidence::debug_information);
  }

  void follow_record(const bake::RecordedSource& recorded) {
    ShaderSource source = source_of_record(recorded);
    if (has_file(found_.sources, source.file)) return;
    const SourceTree::Paths files = files_for(source.file);
    // The layer starts no compiler, so it is for the program's build to make such a source's .spv.
    const SourceKind kind = kind_of_source(source.file, {}, source.language);
    if (kind == SourceKind::hlsl_or_slang || kind == SourceKind::spirv || !source.compiler.command.empty())
      return;
    if (files != SourceTree::Paths{source.file}) {
      std::vector<ShaderSource> moved;
      for (const fs::path& file : files) moved.emplace_back(file).defines = source.defines;
      (void)confirm(moved, Evidence::compile_record);
      return;
    }
    TrialCompiler& compiler = owner_.flags_.compiler();
    const std::shared_ptr<Trial> trial = compiler.compile(source, module_);
    if (compiler.reproduces(source.file, recorded.options, module_.desc) ||
        compiler.distance(*trial, module_, false) == 0) {
      add_exact({{trial}}, Evidence::compile_record);
    } else {
      add_stale(source, Evidence::compile_record);
    }
  }

  void follow_output(const fs::path& output) {
    std::vector<std::vector<ShaderSource>> groups{sources_by_depfile(output, tree_)};
    for (const SourceTree::Paths& files : owner_.output_names_.sources_for(output, module_.desc.stage))
      groups.emplace_back(files.begin(), files.end());
    std::erase_if(groups, [](const std::vector<ShaderSource>& group) { return group.empty(); });
    if (groups.empty()) return;
    if (!origin_.may_be_glsl) {
      if (found_.foreign_source.empty()) found_.foreign_source = groups.front().front().file;
      return;
    }
    // A source that has been edited since the build is not passed over for a namesake that has not.
    for (const std::vector<ShaderSource>& group : groups) {
      const std::optional<std::vector<Fit>> alike = confirm(group, Evidence::named_output);
      if (!alike) return;
      if (alike->size() == 1) add_stale(alike->front().trial().source, Evidence::named_output);
      if (!alike->empty()) return;
    }
  }

  void compile_all() {
    const std::vector<std::string>& names = module_.fingerprint.names;
    for (const fs::path& file : tree_.sources()) {
      if (!owner_.may_go_on_()) break;
      if (!may_have_stage(file, module_.desc.stage)) continue;
      const SourceOutlines::Closure& closure = owner_.outlines_.closure_of(file);
      // A preamble, `##` or an early save may account for a few names.
      if (closure.spells("main") && 4 * closure.count_spelt(names) >= 3 * names.size())
        tried_.push_back(owner_.flags_.try_known_flags(file, module_));
    }
    if (std::ranges::none_of(tried_, &Fit::is_exact)) infer_for_nearest();

    // Code alone does not tell copies apart that name things differently.
    const Fingerprint& wanted = module_.fingerprint;
    std::vector<Fit> fits;
    std::ranges::copy_if(tried_, std::back_inserter(fits), [&](const Fit& fit) {
      return fit.is_exact() && std::ranges::includes(fit.trial().fingerprint->names, names);
    });
    prefer(fits, [&](const Fingerprint& made) { return made.block_layouts == wanted.block_layouts; });
    // A module with no names may have been optimized, and then a source that is only loosely like it is as
    // good.
    if (!names.empty()) prefer(fits, [&](const Fingerprint& made) { return made.has_same_code(wanted); });
    for (const Fit& fit : fits) add_exact(fit, Evidence::fingerprint);
  }

  void infer_for_nearest() {
    std::ranges::stable_sort(tried_, {}, &Fit::distance);
    std::size_t inferred = 0;
    for (Fit& fit : tried_) {
      if (!owner_.may_go_on_()) break;
      const bool has_macros = !fit.trial().undeclared.empty() ||
                              !owner_.outlines_.free_macros(closure_of(fit.trial().source)).empty();
      if (!has_macros || inferred++ < max_inferred_sources)
        fit = owner_.flags_.infer_defines(std::move(fit), module_);
    }
  }

  /// A source that fitted in an earlier run, and has been edited since.
  void recall_earlier_runs(std::span<const bake::RecordedSource> recorded) {
    for (const bake::RecordedSource& earlier : recorded) {
      const ShaderSource source = source_of_record(earlier);
      if (earlier.is_inferred && tree_.covers(source.file) && tree_.read(source.file).bytes &&
          resembles({{owner_.flags_.compiler().compile(source, module_)}}))
        add_stale(source, Evidence::compile_record);
    }
  }

  /// Likeness alone proves nothing, so it counts only for the one file whose first contents were never seen.
  void weigh_near_misses(std::optional<std::chrono::system_clock::time_point> start) {
    const Fingerprint& wanted = module_.fingerprint;
    std::erase_if(tried_, [&](const Fit& fit) {
      const std::optional<Fingerprint>& made = fit.trial().fingerprint;
      return !made || made->interface_items != wanted.interface_items;
    });
    if (tried_.empty()) return;
    const Fit& nearest = *std::ranges::min_element(tried_, {}, &Fit::distance);
    const auto was_saved = [&](const OriginalFile& file) {
      return start && tree_.read(file.path).modified > *start;
    };
    const auto is_fresh = [&](const Fit& fit) { return std::ranges::any_of(fit.trial().files, was_saved); };
    if (is_fresh(nearest) && std::ranges::count_if(tried_, is_fresh) == 1) {
      add_stale(nearest.trial().source, Evidence::fingerprint);
    } else {
      found_.near_miss = nearest.trial().source.file;
    }
  }

  TreeSearch& owner_;
  SourceTree& tree_;
  SoughtModule module_;
  DebugOrigin origin_;
  Findings found_;
  std::vector<Candidate> stale_;
  /// By `compile_all`.
  std::vector<Fit> tried_;
};

TreeSearch::TreeSearch(std::unique_ptr<SourceTree> tree, FlagSearch::MayGoOn may_go_on)
    : tree_(std::move(tree)), may_go_on_(std::move(may_go_on)) {
  tree_->take_snapshot();
}

Findings TreeSearch::find(const ModuleDesc& module, std::span<const bake::RecordedSource> recorded,
                          std::optional<std::chrono::system_clock::time_point> start) {
  std::optional<Fingerprint> fingerprint =
      fingerprint_of(module.words, module.stage, Likeness::strict, module.entry_point);
  return fingerprint ? Query(*this, module, std::move(*fingerprint)).run(recorded, start) : Findings();
}

}  // namespace kiln::layer
