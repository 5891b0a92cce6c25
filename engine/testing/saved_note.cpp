// Says which saved values a test took. A bake takes none, so they are the one part of a test that does not
// ship.
#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/scene/mistakes.hpp"
#include "engine/testing/checks.hpp"

namespace kiln::test_suite {
namespace {

bool has_constant(const scene::Pass& pass, const std::string& name) {
  return std::ranges::any_of(pass.pipeline->status().shaders, [&](const Shader& shader) {
    return std::ranges::count(shader.reflection.spec_constants, name, Choices::key_of) != 0;
  });
}

}  // namespace

Diagnostics note_saved_values(const TestSubject& subject, std::span<const scene::Pass> passes) {
  Diagnostics notes;
  for (const scene::Pass& pass : passes) {
    const auto saved = subject.saved.passes.find(pass.spec->name);
    if (saved == subject.saved.passes.end()) continue;
    std::string taken;
    const auto add = [&](const std::string& name, const std::string& value) {
      taken += fmt::format("{}{} = {}", taken.empty() ? "" : ", ", name, value);
    };
    for (const auto& [name, value] : saved->second.parameters) {
      if (scene::has_member(*pass.plan, name)) add(name, spelt(value));
    }
    for (const auto& [name, value] : saved->second.choices.variants) add(name, value.value_or("undefined"));
    for (const auto& [name, value] : saved->second.choices.constants) {
      if (has_constant(pass, name)) add(name, spelt({&value, 1}));
    }
    if (taken.empty()) continue;
    notes.push_back({Severity::note, codes::test_saved_values,
                     fmt::format("the pass '{}' took saved values: {}", pass.spec->name, taken),
                     to_utf8(subject.description.saved_values), saved->second.line});
  }
  for (const auto& [sampler, texture] : subject.saved.textures) {
    notes.push_back({Severity::note, codes::test_saved_values,
                     fmt::format("the pass '{}' took a saved texture: {} = {}", sampler.pass, sampler.name,
                                 to_utf8(texture.file)),
                     to_utf8(subject.description.saved_values), texture.line});
  }
  if (subject.saved.camera) {
    notes.push_back({Severity::note, codes::test_saved_values, "the camera took its saved pose",
                     to_utf8(subject.description.saved_values)});
  }
  return notes;
}

}  // namespace kiln::test_suite
