#include "shadergen/bake/grouped_diagnostics.hpp"

#include <utility>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/pack/variants.hpp"

namespace kiln::bake {

void GroupedDiagnostics::add(const Diagnostics& diagnostics, const BakeSource& source,
                             std::uint32_t variant) {
  for (Diagnostic diagnostic : diagnostics) {
    if (diagnostic.file.empty()) diagnostic.file = to_utf8(source.file);
    const auto [position, is_new] = positions_.try_emplace(to_string(diagnostic), faults_.size());
    if (is_new) faults_.push_back({std::move(diagnostic)});

    std::vector<Affected>& all = faults_[position->second].affected;
    const std::vector<std::size_t> digits = pack::digits_of(source.record.axes, variant);
    if (all.empty() || all.back().source != &source)
      all.push_back({&source, 1, variant, {digits.begin(), digits.end()}});
    Affected& affected = all.back();
    if (std::exchange(affected.last, variant) != variant) ++affected.count;
    for (std::size_t axis = 0; axis < digits.size(); ++axis) {
      if (affected.common[axis] != digits[axis]) affected.common[axis].reset();
    }
  }
}

std::string GroupedDiagnostics::describe(const Affected& affected) {
  const PackedShader& shader = affected.source->record;
  if (shader.axes.empty()) return shader.name;
  std::string common;
  for (std::size_t at = 0; at < shader.axes.size(); ++at) {
    const VariantAxis& axis = shader.axes[at];
    if (!affected.common[at] || axis.values.size() == 1) continue;
    const std::optional<std::string>& value = axis.values[*affected.common[at]];
    common += value ? fmt::format(" {}={}", axis.name, *value) : " !" + axis.name;
  }
  if (affected.count == 1)
    return fmt::format("1 variant of {}{}{}", shader.name, common.empty() ? "" : ":", common);
  return fmt::format("{} variants of {}{}{}", affected.count, shader.name, common.empty() ? "" : ", all with",
                     common);
}

std::string GroupedDiagnostics::describe(const Fault& fault) {
  std::string text;
  for (const Affected& affected : fault.affected) text += (text.empty() ? "" : "; ") + describe(affected);
  return text;
}

std::string GroupedDiagnostics::note_on(const Fault& fault) {
  const BakeSource& first = *fault.affected.front().source;
  if (fault.affected.size() == 1 && first.record.axes.empty() && first.record.name == first.record.file &&
      first.file == utf8_path(fault.diagnostic.file))
    return {};
  return "in " + describe(fault);
}

std::vector<AttributedDiagnostic> GroupedDiagnostics::attributed() const {
  std::vector<AttributedDiagnostic> all;
  for (const Fault& fault : faults_) {
    AttributedDiagnostic& one = all.emplace_back(AttributedDiagnostic{fault.diagnostic, describe(fault)});
    for (const Affected& affected : fault.affected) one.variant_count += affected.count;
  }
  return all;
}

Diagnostics GroupedDiagnostics::list() const {
  Diagnostics diagnostics;
  std::string note = faults_.empty() ? "" : note_on(faults_.front());
  for (std::size_t at = 0; at < faults_.size(); ++at) {
    const Diagnostic& diagnostic = faults_[at].diagnostic;
    diagnostics.push_back(diagnostic);
    std::string next = at + 1 < faults_.size() ? note_on(faults_[at + 1]) : "";
    if (!note.empty() && note != next)
      diagnostics.push_back({Severity::note, codes::bake_variants, note, diagnostic.file, diagnostic.line});
    note = std::move(next);
  }
  return diagnostics;
}

}  // namespace kiln::bake
