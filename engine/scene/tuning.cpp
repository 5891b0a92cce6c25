#include "engine/scene/tuning.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/files.hpp"

namespace kiln::scene {
namespace {

/// Does to `map` what made `after` of `before`.
template <class Map>
void repeat_changes(const Map& before, const Map& after, Map& map) {
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) map.erase(name);
  }
  for (const auto& [name, value] : after) {
    if (const auto old = before.find(name); old == before.end() || old->second != value) map[name] = value;
  }
}

void repeat_changes(const Tweaks& before, const Tweaks& after, Tweaks& tweaks) {
  repeat_changes(before.parameters, after.parameters, tweaks.parameters);
  repeat_changes(before.choices.variants, after.choices.variants, tweaks.choices.variants);
  repeat_changes(before.choices.constants, after.choices.constants, tweaks.choices.constants);
}

bool is_among(const Parameters::Values::value_type& entry, const Parameters::Values& values) {
  const auto found = values.find(entry.first);
  return found != values.end() && found->second == entry.second;
}

std::optional<std::string> value_in_scene(const Pass& pass, const std::string& macro) {
  const Define* define = find_named(pass.spec->defines, macro);
  return define != nullptr ? std::optional(define->value) : std::nullopt;
}

Tweaks current_tweaks(const Pass& pass) {
  return {pass.pipeline->tweaks().values(), pass.pipeline->choices()};
}

/// Without the parameters that only repeat the scene's own.
Tweaks worth_saving(const Pass& pass, Tweaks tweaks) {
  std::erase_if(tweaks.parameters, [&](const auto& entry) { return is_among(entry, pass.given.values()); });
  return tweaks;
}

Tweaks tweaks_in(const SavedValues& values, const std::string& pass) {
  return values.contains(pass) ? values.at(pass) : Tweaks{};
}

}  // namespace

Tweaks Tuning::carried(const Contents& next, const Pass& pass, const Pass* before) const {
  const std::string& name = pass.spec->name;
  const Tweaks saved = in_force(next.saved, name);
  Tweaks tweaks = before != nullptr ? current_tweaks(*before) : idle_.contains(name) ? idle_.at(name) : saved;
  if (before != nullptr) {
    for (const auto& given : pass.given.values()) {
      if (!is_among(given, before->given.values())) tweaks.parameters.erase(given.first);
    }
    std::erase_if(tweaks.choices.variants, [&](const auto& chosen) {
      return value_in_scene(pass, chosen.first) != value_in_scene(*before, chosen.first);
    });
  }
  repeat_changes(in_force(saved_, name), saved, tweaks);
  if (next.description.ignores_saved_variants) tweaks.choices.variants.clear();
  return tweaks;
}

void Tuning::adopt(const Contents& next, std::span<const Pass> leaving) {
  for (const Pass& pass : leaving) idle_[pass.spec->name] = current_tweaks(pass);
  saved_ = next.saved;
}

bool Tuning::is_saved(std::span<const Pass> passes) const {
  return std::ranges::all_of(passes, [&](const Pass& pass) {
    return to_save(pass) == worth_saving(pass, tweaks_in(saved_, pass.spec->name));
  });
}

Result<void> Tuning::save(std::span<const Pass> passes, const std::filesystem::path& file) {
  // What was saved for a pass that is gone for now stays saved.
  SavedValues values = saved_;
  for (const Pass& pass : passes) values[pass.spec->name] = to_save(pass);
  KILN_CHECK(save_file(file, format_saved_values(values)));
  saved_ = std::move(values);
  return {};
}

Tweaks Tuning::in_force(const SavedValues& file, const std::string& pass) const {
  Tweaks tweaks = tweaks_in(file, pass);
  for (const Define& define : fixed_) tweaks.choices.variants.erase(define.name);
  return tweaks;
}

Tweaks Tuning::to_save(const Pass& pass) const {
  Tweaks tweaks = tweaks_in(saved_, pass.spec->name);
  repeat_changes(in_force(saved_, pass.spec->name), current_tweaks(pass), tweaks);
  return worth_saving(pass, std::move(tweaks));
}

Diagnostics misfits(const SavedValues& saved, const std::filesystem::path& file,
                    std::span<const Pass> passes) {
  Faults faults{file.string()};
  for (const auto& [pass_name, tweaks] : saved) {
    const auto found = std::ranges::find(passes, pass_name, [](const Pass& pass) { return pass.spec->name; });
    if (found == passes.end()) {
      faults.add("scene-unused-name", tweaks.line,
                 fmt::format("there is no pass '{}', so its saved values do not count; rename or delete them",
                             pass_name),
                 Severity::warning);
      continue;
    }
    const Pass& pass = *found;
    const Plan* plan = &*pass.plan;
    // One that names no member may be for another variant, so only its count is checked.
    for (const auto& [name, value] : tweaks.parameters)
      check_count({name, tweaks.lines.at(name), value}, {&plan, 1}, faults);
    for (const auto& [name, value] : tweaks.choices.variants) {
      const VariantAxis* axis = find_named(pass.pipeline->key().axes, name);
      if (axis != nullptr && std::ranges::count(axis->values, value) != 0) continue;
      faults.add("scene-unused-name", tweaks.lines.at(name),
                 fmt::format("the pass '{}' has no variant in which {} is {}", pass_name, name,
                             value ? '"' + *value + '"' : "undefined"),
                 Severity::warning);
    }
  }
  return faults.found;
}

}  // namespace kiln::scene
