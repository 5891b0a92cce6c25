// The two forms in which `kiln reflect` prints. docs/reflection.md describes the JSON.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <kiln/pack.hpp>
#include <kiln/pipeline_layout.hpp>

namespace kiln::cli {

struct PackListing {
  struct Entry {
    PackedShader shader;
    /// Of its first variant. Absent in a shard that has none.
    std::optional<Stage> stage;
    std::vector<std::vector<Define>> variants;
  };

  Target target;
  std::vector<Entry> entries;
};

[[nodiscard]] std::string to_json(const PackListing& listing);
[[nodiscard]] std::string to_json(const Shader& shader);
[[nodiscard]] std::string to_json(std::span<const Shader> stages, const PipelineLayout& layout);

[[nodiscard]] std::string to_table(const PackListing& listing);
[[nodiscard]] std::string to_table(const Shader& shader);
[[nodiscard]] std::string to_table(const PipelineLayout& layout);

[[nodiscard]] std::variant<bool, std::int64_t, std::uint64_t, double> default_value(
    const SpecConstant& constant);
[[nodiscard]] std::vector<std::string_view> stage_names(StageFlags flags);
[[nodiscard]] std::string_view dimension_name(ImageDimension dimension);
[[nodiscard]] std::string_view texel_name(BaseType texel);
[[nodiscard]] std::string_view widget_name(ParameterHint::Widget widget);

}  // namespace kiln::cli
