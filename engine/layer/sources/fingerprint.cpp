#include "engine/layer/sources/fingerprint.hpp"

#include <algorithm>
#include <array>

#include "engine/layer/sources/loose_numbering.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/passes/optimize/optimize.hpp"
#include "shadergen/passes/optimize/strip.hpp"
#include "shadergen/spirv/stages.hpp"

namespace kiln::layer {
namespace {

using spirv::Instruction;
using spirv::Op;
using spirv::Section;

/// Those that glslang makes up.
constexpr std::array<std::string_view, 6> invented_names{"main",    "param", "indexable",
                                                         "ResType", "arg",   "TempStruct"};

std::vector<std::string> spelt_names(const spirv::Module& module) {
  std::set<std::string_view> names;
  for (const Instruction instruction : module[Section::names]) {
    std::string_view name = instruction.string(instruction.op() == Op::MemberName ? 3 : 2);
    // A function's name goes on with its signature.
    name = name.substr(0, name.find('('));
    if (!name.empty() && !name.starts_with("gl_") && std::ranges::all_of(name, is_word_character) &&
        std::ranges::count(invented_names, name) == 0)
      names.insert(name);
  }
  return {names.begin(), names.end()};
}

}  // namespace

std::optional<Fingerprint> fingerprint_of(spirv::Words words, Stage stage, Likeness likeness,
                                          std::string_view entry_point) {
  Result<spirv::Module> module = spirv::parse(words);
  // Kiln's optimizer inlines calls and turns variables into values, as any other will have done.
  if (module && likeness == Likeness::loose)
    module = spirv::parse(without_debug_text(words)).and_then(optimize).and_then(spirv::parse);
  if (!module) return std::nullopt;
  for (const Instruction instruction : (*module)[Section::entry_points]) {
    const spirv::EntryPoint entry(instruction);
    if (spirv::stage_of_model(entry.model) != stage || (!entry_point.empty() && entry.name != entry_point))
      continue;
    const spirv::Index index(*module);
    const bool is_loose = likeness == Likeness::loose;
    Fingerprint print =
        is_loose ? LooseNumbering(index).run(entry.function) : ValueNumbering(index).run(entry.function);
    for (Features* features : {&print.interface_items, &print.effects, &print.traits}) {
      std::ranges::sort(*features);
      // One optimizer repeats what another merges.
      if (is_loose) features->erase(std::unique(features->begin(), features->end()), features->end());
    }
    print.names = spelt_names(*module);
    return print;
  }
  return std::nullopt;
}

std::size_t count_shared(const Features& one, const Features& other) {
  Features shared;
  std::ranges::set_intersection(one, other, std::back_inserter(shared));
  return shared.size();
}

std::size_t distance_between(const Fingerprint& one, const Fingerprint& other) {
  if (one.has_same_code(other)) return 0;
  const auto unshared = [&](Features Fingerprint::* features) {
    return (one.*features).size() + (other.*features).size() -
           2 * count_shared(one.*features, other.*features);
  };
  // One change can alter every effect that depends on it, so those count least.
  return 8 * unshared(&Fingerprint::interface_items) + 4 * unshared(&Fingerprint::traits) +
         unshared(&Fingerprint::effects);
}

}  // namespace kiln::layer
