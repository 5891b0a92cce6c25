#include "engine/layer/sources/flag_search.hpp"

#include <algorithm>

namespace kiln::layer {
namespace {

/// For one source and one module.
constexpr std::size_t max_define_trials = 400;
constexpr std::size_t max_literal_values = 24;
constexpr std::size_t max_undeclared_macros = 8;

using MacroValue = std::optional<std::string>;

ShaderSource with_macro(ShaderSource source, const std::string& name, const MacroValue& value) {
  std::erase_if(source.defines, [&](const Define& define) { return define.name == name; });
  if (value) source.defines.push_back({name, *value});
  std::ranges::stable_sort(source.defines, {}, &Define::name);
  return source;
}

}  // namespace

/// Changes one macro at a time for as long as that comes nearer. Macros that show only together, as in
/// `#if A && B`, stop that, so then it tries them in pairs.
class FlagSearch::DefineSearch {
 public:
  DefineSearch(FlagSearch& owner, Fit start, SoughtModule& module)
      : owner_(owner), module_(module), best_(std::move(start)) {
    const ShaderSource& source = best_.trial().source;
    macros_ = owner.outlines_.free_macros(owner.outlines_.closure_of(source.file, source.include_dirs));
  }

  Fit run() {
    attempt(best_.trial().source);
    while (may_go_on() && (change_each_macro() || change_a_pair())) {
    }
    if (!best_.is_exact()) best_.distance = owner_.compiler_.distance(best_.trial(), module_, true);
    return std::move(best_);
  }

 private:
  [[nodiscard]] bool may_go_on() const {
    return !best_.is_exact() && trials_ < max_define_trials && owner_.may_go_on_();
  }

  /// Returns whether it is the nearest yet. What the source then leaves undeclared is taken for a macro.
  bool attempt(const ShaderSource& source) {
    if (!may_go_on()) return false;
    std::shared_ptr<Trial> trial = compile(source);
    for (std::size_t added = 0; !trial->undeclared.empty() && added < max_undeclared_macros; ++added) {
      const std::string& name = trial->undeclared;
      // A name in lower case is a variable that this variant lacks.
      if (std::ranges::any_of(name, [](char c) { return c >= 'a' && c <= 'z'; })) break;
      auto macro = std::ranges::find(macros_, name, &FreeMacro::name);
      // These must have been defined, so they are tried ahead of any that has a default.
      if (macro == macros_.end()) macro = macros_.insert(macros_.begin(), {name});
      macro->is_in_code = true;
      trial = first_that_compiles(trial->source, *macro);
    }
    const std::size_t distance = owner_.compiler_.distance(*trial, module_, false);
    if (distance >= best_.distance) return false;
    best_ = {{std::move(trial)}, distance};
    return true;
  }

  std::shared_ptr<Trial> compile(const ShaderSource& source) {
    ++trials_;
    return owner_.compiler_.compile(source, module_);
  }

  /// The value must have the type that the code expects. Another undeclared name shows that it has.
  std::shared_ptr<Trial> first_that_compiles(const ShaderSource& source, const FreeMacro& macro) {
    std::shared_ptr<Trial> trial;
    for (const MacroValue& value : values_for(macro)) {
      if (!value) continue;
      trial = compile(with_macro(source, macro.name, value));
      if (trial->fingerprint || !trial->undeclared.empty() || !may_go_on()) break;
    }
    return trial;
  }

  [[nodiscard]] std::vector<MacroValue> values_for(const FreeMacro& macro) const {
    std::vector<MacroValue> values;
    const auto add = [&](const std::string& value) {
      if (std::ranges::count(values, value) == 0) values.emplace_back(value);
    };
    std::ranges::for_each(owner_.build_flags().values_of(macro.name), add);
    std::ranges::for_each(macro.values, add);
    add("1");
    if (macro.is_in_code) {
      // Those that nothing explains yet are the likeliest.
      std::vector<std::string> literals = module_.fingerprint.literals;
      const std::optional<Fingerprint>& nearest = best_.trial().fingerprint;
      std::ranges::stable_partition(literals, [&](const std::string& literal) {
        return !nearest || std::ranges::count(nearest->literals, literal) == 0;
      });
      literals.resize(std::min(literals.size(), max_literal_values));
      std::ranges::for_each(literals, add);
    }
    values.emplace_back();
    return values;
  }

  bool change_each_macro() {
    bool came_nearer = false;
    // An attempt may add to the list.
    for (std::size_t at = 0; at < macros_.size(); ++at) {  // NOLINT(modernize-loop-convert)
      const FreeMacro macro = macros_[at];
      for (const MacroValue& value : values_for(macro))
        came_nearer |= attempt(with_macro(best_.trial().source, macro.name, value));
    }
    return came_nearer;
  }

  bool change_a_pair() {
    const auto toggled = [](const ShaderSource& source, const std::string& name) {
      const bool is_defined = std::ranges::count(source.defines, name, &Define::name) != 0;
      return with_macro(source, name, is_defined ? MacroValue() : "1");
    };
    for (std::size_t one = 0; one < macros_.size() && may_go_on(); ++one) {
      for (std::size_t other = 0; other < one; ++other) {
        if (attempt(toggled(toggled(best_.trial().source, macros_[one].name), macros_[other].name)))
          return true;
      }
    }
    return false;
  }

  FlagSearch& owner_;
  SoughtModule& module_;
  Fit best_;
  std::vector<FreeMacro> macros_;
  std::size_t trials_ = 0;
};

const BuildFlags& FlagSearch::build_flags() {
  if (!build_flags_) build_flags_.emplace(tree_);
  return *build_flags_;
}

Fit FlagSearch::try_known_flags(const ShaderSource& source, SoughtModule& module) {
  // A build's own flags are better than none even where both fit, since an edit may come to need them.
  std::vector<ShaderSource> ways = build_flags().named(source.file);
  ways.insert(source.defines.empty() ? ways.end() : ways.begin(), source);
  for (ShaderSource& way : build_flags().general(source.file)) {
    const SourceOutlines::Closure& closure = outlines_.closure_of(way.file, way.include_dirs);
    std::erase_if(way.defines, [&](const Define& define) { return !closure.spells(define.name); });
    ways.push_back(std::move(way));
  }

  Fit best;
  for (ShaderSource& way : ways) {
    for (const SourceTree::Paths& folders : outlines_.closure_of(way.file, way.include_dirs).include_dirs) {
      way.include_dirs = folders;
      std::shared_ptr<Trial> trial = compiler_.compile(way, module);
      const std::size_t distance = compiler_.distance(*trial, module, false);
      if (best.trials.empty() || distance < best.distance) best = {.distance = distance};
      if (best.trials.empty() || distance == 0) best.trials.push_back(std::move(trial));
    }
    if (best.is_exact() || !may_go_on_()) break;
  }
  return best;
}

Fit FlagSearch::infer_defines(Fit start, SoughtModule& module) {
  return start.is_exact() ? start : DefineSearch(*this, std::move(start), module).run();
}

}  // namespace kiln::layer
