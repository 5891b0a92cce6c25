// Reads what `kiln bake` writes. The library kiln::pack links no compiler.
//
//   const kiln::Result<kiln::Pack> pack = kiln::Pack::open("game.kpack");
//   const kiln::Result<kiln::Shader> lit = pack->find("lit.frag", {{"SHADOWS", "1"}});
//
// Only what is asked for is read, and all that is read is checked. Any number of threads may share a Pack.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/compile.hpp>

namespace kiln {

namespace pack {
class Reader;
}  // namespace pack

/// A define that takes several values.
struct VariantAxis {
  std::string name;
  /// An absent value leaves the macro undefined.
  std::vector<std::optional<std::string>> values;
  /// The value of a variant that does not mention the axis. An axis that can be undefined defaults to that.
  std::optional<std::string> default_value;

  bool operator==(const VariantAxis&) const = default;
};

struct PackedShader {
  /// Its name in a kiln.toml, else the same as `file`.
  std::string name;
  /// The source's path from the bake's root.
  std::string file;
  /// Those that all its variants have, by name.
  std::vector<Define> defines;
  /// By name.
  std::vector<VariantAxis> axes;

  bool operator==(const PackedShader&) const = default;
};

/// A cheap handle: copies share the open file, which a later bake replaces but does not change.
class Pack {
 public:
  /// Fails with "file-missing", "file-unreadable", "not-a-pack", "pack-version" or "pack-damaged".
  [[nodiscard]] static Result<Pack> open(const std::filesystem::path& file);
  /// The bytes must outlive the pack and its copies.
  [[nodiscard]] static Result<Pack> from_memory(std::span<const std::byte> bytes);

  /// Finds a shader by its name or its file. The defines may come in any order. `specialization` only brings
  /// the reflection's workgroup size up to date: the words still need the values.
  /// Fails with "pack-no-shader", "pack-no-variant", "pack-specialization" or "pack-damaged".
  [[nodiscard]] Result<Shader> find(std::string_view name, const std::vector<Define>& variant = {},
                                    std::span<const SpecValue> specialization = {}) const;

  /// All of them in order, or those with this name or file.
  [[nodiscard]] Result<std::vector<PackedShader>> shaders(std::string_view name = {}) const;
  /// The values of the axes, for each variant that was baked.
  [[nodiscard]] Result<std::vector<std::vector<Define>>> variants(std::string_view name) const;

  /// Checks every byte of the pack.
  [[nodiscard]] Result<void> verify() const;

  /// What it was baked for.
  [[nodiscard]] const Target& target() const;

 private:
  friend const pack::Reader& reader_of(const Pack& pack) { return *pack.reader_; }
  explicit Pack(std::shared_ptr<const pack::Reader> reader) : reader_(std::move(reader)) {}

  std::shared_ptr<const pack::Reader> reader_;
};

}  // namespace kiln
