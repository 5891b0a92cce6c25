#include "engine/scene/tuning.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "engine/scene/mistakes.hpp"
#include "engine/scene/repeat_changes.hpp"
#include "shadergen/base/files.hpp"

namespace kiln::scene {
namespace {

void repeat_tweaks(const Tweaks& before, const Tweaks& after, Tweaks& tweaks) {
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
  return values.passes.contains(pass) ? values.passes.at(pass) : Tweaks{};
}

}  // namespace

Tweaks Tuning::carried(const LoadedScene& next, const Pass& pass, const Pass* before) const {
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
  repeat_tweaks(in_force(saved_, name), saved, tweaks);
  return tweaks;
}

void Tuning::adopt(const LoadedScene& next, std::span<const Pass> leaving) {
  for (const Pass& pass : leaving) idle_[pass.spec->name] = current_tweaks(pass);
  repeat_changes(saved_.textures, next.saved.textures, textures_);
  saved_ = next.saved;
}

bool Tuning::is_saved(std::span<const Pass> passes) const {
  return textures_ == saved_.textures && std::ranges::all_of(passes, [&](const Pass& pass) {
           return to_save(pass) == worth_saving(pass, tweaks_in(saved_, pass.spec->name));
         });
}

SavedValues Tuning::to_save(std::span<const Pass> passes) const {
  // What was saved for a pass that is gone for now stays saved.
  SavedValues values = saved_;
  values.textures = textures_;
  for (const Pass& pass : passes) values.passes[pass.spec->name] = to_save(pass);
  return values;
}

Result<void> Tuning::save(std::span<const Pass> passes, const Camera* camera,
                          const std::filesystem::path& file) {
  SavedValues values = to_save(passes);
  if (camera != nullptr) values.camera = camera->pose_to_save();
  KILN_CHECK(save_file(file, format_saved_values(values)));
  saved_ = std::move(values);
  return {};
}

UnsavedEdit Tuning::unsaved(std::span<const Pass> passes, const std::filesystem::path& file) const {
  return {file, format_saved_values(to_save(passes)), format_saved_values(saved_)};
}

Result<void> restore_tweaks(const UnsavedEdit& edit, std::span<const Pass> passes, ChosenTextures& textures) {
  KILN_TRY(const SavedValues kept, parse_saved_values(edit.text, edit.file));
  const SavedValues base = parse_saved_values(edit.base, edit.file).value_or(SavedValues());
  for (const auto& [name, tweaks] : kept.passes) {
    if (tweaks != tweaks_in(base, name) &&
        std::ranges::count(passes, name, [](const Pass& pass) { return pass.spec->name; }) == 0) {
      return fail(codes::scene_unused_name, "values were kept for the pass '" + name + "', which is gone",
                  to_utf8(edit.file));
    }
  }
  for (const Pass& pass : passes) {
    Tweaks tweaks = current_tweaks(pass);
    repeat_tweaks(tweaks_in(base, pass.spec->name), tweaks_in(kept, pass.spec->name), tweaks);
    apply_tweaks(std::move(tweaks), pass);
  }
  repeat_changes(base.textures, kept.textures, textures);
  return {};
}

void apply_tweaks(Tweaks tweaks, const Pass& pass) {
  Parameters& parameters = pass.pipeline->tweaks() = {};
  for (auto& [name, value] : tweaks.parameters) parameters.set(name, std::move(value));
  pass.pipeline->choose(std::move(tweaks.choices));
}

Tweaks Tuning::in_force(const SavedValues& file, const std::string& pass) const {
  Tweaks tweaks = tweaks_in(file, pass);
  for (const Define& define : fixed_) tweaks.choices.variants.erase(define.name);
  return tweaks;
}

Tweaks Tuning::to_save(const Pass& pass) const {
  const Tweaks saved = tweaks_in(saved_, pass.spec->name);
  Tweaks tweaks = saved;
  repeat_tweaks(in_force(saved_, pass.spec->name), current_tweaks(pass), tweaks);
  // A tweak outlives its member, in case that comes back. In the file it would be a mistake.
  if (pass.plan && pass.pipeline->key().axes.empty()) {
    std::erase_if(tweaks.parameters, [&](const auto& entry) {
      return !saved.parameters.contains(entry.first) && !has_member(*pass.plan, entry.first);
    });
  }
  return worth_saving(pass, std::move(tweaks));
}

}  // namespace kiln::scene
