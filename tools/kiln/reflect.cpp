// kiln reflect: what a shader, or a pipeline of several, needs from its host.
#include "tools/kiln/reflect.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/float16.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/project_flags.hpp"

namespace kiln::cli {
namespace {

/// The bits of a value of the type, if it is one. A float's are left at its default: no size depends on one.
std::optional<std::uint64_t> parse_bits(std::string_view text, const SpecConstant& constant) {
  const std::uint32_t spare = 64 - constant.type.bits;
  switch (constant.type.base) {
    case BaseType::boolean:
      if (text == "true" || text == "1") return 1;
      return text == "false" || text == "0" ? std::optional(0) : std::nullopt;
    case BaseType::signed_integer: {
      const std::optional<std::int64_t> value = parse_number<std::int64_t>(text);
      return value && (*value << spare >> spare) == *value ? value : std::nullopt;
    }
    case BaseType::unsigned_integer: {
      const std::optional<std::uint64_t> value = parse_number<std::uint64_t>(text);
      return value && (*value << spare >> spare) == *value ? value : std::nullopt;
    }
    default:
      return parse_number<double>(text) ? std::optional(constant.default_bits) : std::nullopt;
  }
}

/// `setting` is NAME=VALUE or ID=VALUE. As in a pipeline, it applies to every stage that has the constant.
Result<SpecValue> parse_setting(std::string_view setting, std::span<const Shader> stages) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    return fail(codes::usage, fmt::format("--spec takes NAME=VALUE or ID=VALUE, not \"{}\"", setting));
  }
  const std::string_view key = setting.substr(0, equals);
  const std::string_view value = setting.substr(equals + 1);
  for (const Shader& stage : stages) {
    for (const SpecConstant& constant : stage.reflection.spec_constants) {
      if (constant.name != key && parse_number<std::uint32_t>(key) != constant.id) continue;
      if (const std::optional<std::uint64_t> bits = parse_bits(value, constant))
        return SpecValue{constant.id, *bits};
      return fail(codes::usage,
                  fmt::format("--spec {}: \"{}\" is not a value of type {}", key, value, constant.type.name));
    }
  }
  return fail(codes::usage, fmt::format("--spec {}: there is no such specialization constant", key));
}

bool is_meant_as_pack(const std::filesystem::path& file, const Result<Pack>& opened) {
  if (opened || lower_case_extension(file) == ".kpack") return true;
  const Diagnostic& error = opened.error().front();
  return error.code == codes::pack_damaged || error.code == codes::pack_version;
}

Result<PackListing> list_pack(const Pack& pack) {
  KILN_TRY(std::vector<PackedShader> shaders, pack.shaders());
  PackListing listing{.target = pack.target()};
  for (PackedShader& shader : shaders) {
    PackListing::Entry& entry = listing.entries.emplace_back(PackListing::Entry{std::move(shader)});
    KILN_TRY(entry.variants, pack.variants(entry.shader.name));
    if (entry.variants.empty()) continue;
    KILN_TRY(const Shader first, pack.find(entry.shader.name, entry.variants.front()));
    entry.stage = first.reflection.stage;
  }
  return listing;
}

class ReflectCommand final : public Command {
 public:
  Usage describe() override {
    return {
        .name = "reflect",
        .summary = "Describe a shader's bindings, interface and needs",
        .footer =
            "IN is GLSL, HLSL, Slang, a Shadertoy shader, a graph or a .spv. Given several stages, it also "
            "merges them "
            "into\n"
            "one pipeline layout, and fails if they clash. Given a pack, it checks every byte and lists "
            "it.\n\n"
            "Examples:\n  kiln reflect blur.comp --json --spec RADIUS=8\n  kiln reflect mesh.vert mesh.frag\n"
            "  kiln reflect game.kpack --shader lit.frag -DFOG=1",
        .arguments = {{"IN", "", "The shader, or the stages of a pipeline", &inputs_, true},
                      project_.argument(),
                      {"--json", "", "Print JSON instead of a table", &json_},
                      {"--shader", "NAME", "Describe this shader of a pack, with -D choosing the variant",
                       &packed_name_},
                      {"--spec", "NAME=VALUE", "Set a specialization constant, by name or id", &settings_}}};
  }

  Exit run(const CompileOptions& given) override {
    if (const Result<void> opened = project_.open(command_line); !opened) return failure(opened.error());
    if (const Result<Pack> pack = Pack::open(inputs_[0]); is_meant_as_pack(inputs_[0], pack)) {
      if (inputs_.size() > 1 || !settings_.empty() || project_.file() != nullptr)
        return misuse("a pack is reflected alone, and without --spec or --project");
      const Result<std::string> text =
          pack.and_then([&](const Pack& open) { return describe_pack(open, given.defines); });
      return text ? print(*text) : failure(text.error());
    }
    if (!packed_name_.empty()) return misuse("--shader applies only to a pack");
    Target target;
    std::vector<Shader> shaders;
    for (const std::filesystem::path& input : inputs_) {
      Result<Shader> shader = project_.options_for(input, given).and_then([&](CompileOptions options) {
        target = options.target;
        // Reflection is taken before optimizing, and --spec needs the words that it was taken from.
        options.optimize = options.strip = false;
        return compile(input, options).shader;
      });
      if (!shader) return failure(shader.error());
      report(shader->warnings);
      shaders.push_back(std::move(*shader));
    }
    if (!settings_.empty()) {
      if (const Exit exit = specialize(shaders, target); exit != Exit::success) return exit;
    }
    if (shaders.size() == 1) return print(json_ ? to_json(shaders[0]) : to_table(shaders[0]));

    std::vector<Reflection> stages;
    std::ranges::transform(shaders, std::back_inserter(stages), &Shader::reflection);
    const Result<PipelineLayout> layout = merge_layouts(stages);
    if (!layout) return failure(layout.error());
    if (json_) return print(to_json(shaders, *layout));
    std::string text;
    for (std::size_t at = 0; at < stages.size(); ++at)
      text += fmt::format("{}: {}\n", to_utf8(inputs_[at]), to_table(shaders[at]));
    return print(text + to_table(*layout));
  }

 private:
  [[nodiscard]] Result<std::string> describe_pack(const Pack& pack,
                                                  const std::vector<Define>& variant) const {
    KILN_CHECK(pack.verify());
    if (packed_name_.empty()) {
      KILN_TRY(const PackListing listing, list_pack(pack));
      return json_ ? to_json(listing) : to_table(listing);
    }
    KILN_TRY(const Shader shader, pack.find(packed_name_, variant));
    return json_ ? to_json(shader) : to_table(shader);
  }

  Exit specialize(std::span<Shader> stages, const Target& target) const {
    ReflectOptions options{.target = target};
    for (const std::string& setting : settings_) {
      const Result<SpecValue> value = parse_setting(setting, stages);
      if (!value) return misuse(value.error().front().message);
      options.specialization.push_back(*value);
    }
    for (std::size_t at = 0; at < stages.size(); ++at) {
      options.entry_point = stages[at].reflection.entry_point;
      options.stage = stages[at].reflection.stage;
      Result<Reflection> specialized = reflect(stages[at].words, options);
      blame(specialized ? specialized->warnings : specialized.error(), to_utf8(inputs_[at]));
      if (!specialized) return failure(specialized.error());
      report(specialized->warnings);
      stages[at].reflection = std::move(*specialized);
    }
    return Exit::success;
  }

  std::vector<std::filesystem::path> inputs_;
  ProjectFlag project_;
  bool json_ = false;
  std::string packed_name_;
  std::vector<std::string> settings_;
};

}  // namespace

std::variant<bool, std::int64_t, std::uint64_t, double> default_value(const SpecConstant& constant) {
  const DataType& type = constant.type;
  const std::uint64_t bits = constant.default_bits;
  if (type.base == BaseType::boolean) return bits != 0;
  if (type.base == BaseType::signed_integer)
    return static_cast<std::int64_t>(bits << (64 - type.bits)) >> (64 - type.bits);
  if (type.name == "double") return std::bit_cast<double>(bits);
  if (type.name == "float16_t") return from_float16(bits);
  if (type.name != "float") return bits;
  // Through its shortest text, so that 0.1f prints as 0.1.
  return *parse_number<double>(fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
}

std::vector<std::string_view> stage_names(StageFlags flags) {
  std::vector<std::string_view> names;
  for (int number = 0; number <= static_cast<int>(Stage::callable); ++number) {
    const auto stage = static_cast<Stage>(number);
    if ((flags & stage_flag(stage)) != 0) names.push_back(to_string(stage));
  }
  return names;
}

std::string_view dimension_name(ImageDimension dimension) {
  constexpr std::array names{"1d", "2d", "3d", "cube", "buffer", "subpass"};
  return names[static_cast<std::size_t>(dimension)];
}

std::string_view texel_name(BaseType texel) {
  if (texel == BaseType::signed_integer) return "int";
  return texel == BaseType::unsigned_integer ? "uint" : "float";
}

std::string_view widget_name(ParameterHint::Widget widget) {
  constexpr std::array names{"numbers", "colour", "toggle", "enum", "direction"};
  return names[static_cast<std::size_t>(widget)];
}

std::unique_ptr<Command> make_reflect_command() { return std::make_unique<ReflectCommand>(); }

}  // namespace kiln::cli
