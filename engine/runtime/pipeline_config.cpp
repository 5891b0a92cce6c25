#include "engine/runtime/pipeline_config.hpp"

#include <algorithm>

#include <kiln/member_values.hpp>

namespace kiln::runtime {

std::vector<Define> PipelineConfig::defines(std::span<const Define> of_runtime,
                                            const ShaderSource& stage) const {
  std::vector<Define> all;
  for (const std::span<const Define> weaker :
       {std::span(stage.defines), std::span(options.defines), of_runtime}) {
    const auto stronger = std::ssize(all);
    for (const Define& define : weaker) {
      if (std::ranges::count(all.begin(), all.begin() + stronger, define.name, &Define::name) == 0)
        all.push_back(define);
    }
  }
  for (const auto& axis : options.variants) {
    const auto chosen = choices.variants.find(axis.first);
    if (chosen == choices.variants.end() || std::ranges::count(axis.second, chosen->second) == 0) continue;
    std::erase_if(all, [&](const Define& define) { return define.name == axis.first; });
    if (chosen->second) all.push_back({axis.first, *chosen->second});
  }
  return all;
}

std::vector<SpecValue> PipelineConfig::specialization(const ShaderSource& stage,
                                                      std::span<const SpecConstant> constants) const {
  std::map<std::uint32_t, std::uint64_t> bits = stage.specialization;
  bits.insert(options.specialization.begin(), options.specialization.end());
  for (const SpecConstant& constant : constants) {
    const auto chosen = choices.constants.find(Choices::key_of(constant));
    if (chosen != choices.constants.end()) bits[constant.id] = encode_scalar(constant.type, chosen->second);
  }
  std::vector<SpecValue> values;
  values.reserve(bits.size());
  for (const auto& [id, value] : bits) values.push_back({id, value});
  return values;
}

std::string PipelineConfig::main_file() const {
  const auto edited = std::find_if(stages.rbegin(), stages.rend(), std::mem_fn(&ShaderSource::is_edited));
  if (edited != stages.rend()) return to_utf8(edited->file);
  return stages.empty() ? "" : to_utf8(stages.back().file);
}

}  // namespace kiln::runtime
