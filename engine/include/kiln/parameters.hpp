// Values for uniform and push-constant members, kept by name so that they outlive any one layout.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/shader.hpp>

namespace kiln {

/// What the shaders say of a block's top-level member, or null. Blocks go by their reflected names.
[[nodiscard]] const ParameterHint* find_hint(std::span<const Shader> shaders, std::string_view block,
                                             std::string_view member);

/// Writes the defaults that the shaders' hints give over the bytes of a block. Call it before writing any
/// other value.
void apply_defaults(std::span<const Shader> shaders, std::string_view block, std::span<const Member> members,
                    std::span<std::byte> bytes);

/// A name is a path to one scalar, vector or matrix, such as "tint" or "lights[2].colour". It applies to
/// every block with such a member, unless it starts with a block's name and a dot. A value lists the
/// components, column by column. They are converted to the member's type, and any that are missing are left
/// alone.
class Parameters {
 public:
  using Value = std::vector<double>;
  using Values = std::map<std::string, Value, std::less<>>;

  void set(std::string name, Value value);
  void reset(std::string_view name);
  /// Everything that is set, whether or not the shader has such a member now.
  [[nodiscard]] const Values& values() const { return values_; }

  /// Writes the values that are set over the bytes of a block, which start at its offset 0. Call it once the
  /// host's own values are in place.
  void apply(std::string_view block, std::span<const Member> members, std::span<std::byte> bytes);

  /// Whether the host has ever called `apply` for the block. If not, its values have no effect.
  [[nodiscard]] bool is_applied(std::string_view block) const { return blocks_.contains(block); }

  /// What a member held after the latest `apply` to its block. Empty if there was none, or the member was not
  /// in it.
  [[nodiscard]] Value applied(std::string_view block, std::span<const Member> members,
                              std::string_view name) const;

 private:
  Values values_;
  std::map<std::string, std::vector<std::byte>, std::less<>> blocks_;
};

}  // namespace kiln
