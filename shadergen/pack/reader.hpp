// A pack's rows and chunks, each read when it is asked for and checked before it is believed.
#pragma once

#include <optional>

#include "shadergen/pack/format.hpp"
#include "shadergen/pack/records.hpp"
#include "shadergen/platform/file.hpp"

namespace kiln::pack {

struct NamedRecord {
  NameRow row;
  PackedShader shader;
};

class Reader {
 public:
  [[nodiscard]] static Result<Reader> open(const std::filesystem::path& file);
  [[nodiscard]] static Result<Reader> from_memory(std::string_view bytes);

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const Target& target() const { return target_; }
  /// Empty for a pack in memory.
  [[nodiscard]] const std::string& file_name() const { return file_name_; }

  /// The shaders that have this name or file.
  [[nodiscard]] Result<std::vector<NamedRecord>> shaders_named(std::string_view name) const;
  /// Once each, by name.
  [[nodiscard]] Result<std::vector<NamedRecord>> all_shaders() const;

  [[nodiscard]] Result<std::optional<VariantRow>> find_variant(const NameRow& shader,
                                                               std::uint32_t number) const;
  [[nodiscard]] Result<std::vector<VariantRow>> variants_of(const NamedRecord& record) const;

  /// Still compressed.
  [[nodiscard]] Result<std::string> chunk(std::uint32_t index) const;
  [[nodiscard]] Result<std::string> contents(std::uint32_t index, std::size_t limit) const;
  [[nodiscard]] Result<ShaderMetadata> metadata(std::uint32_t index) const;

  [[nodiscard]] Result<void> verify() const;

  /// Bytes as they are stored, unchecked.
  Result<void> read(std::uint64_t offset, std::span<char> bytes) const;

  [[nodiscard]] tl::unexpected<Diagnostics> damaged(std::string_view cause) const;

 private:
  Result<void> read_header(std::uint64_t size);
  template <class Row>
  Result<Row> row(std::uint64_t table, std::uint32_t count, std::uint64_t index) const;
  Result<NameRow> name_row(std::uint64_t index) const;
  Result<VariantRow> variant_row(std::uint64_t index) const;
  Result<ChunkRow> chunk_row(std::uint64_t index) const;
  Result<NamedRecord> record(const NameRow& row) const;

  /// Read rather than mapped, so that a file which someone cuts short gives an error and not a signal.
  std::optional<platform::File> file_;
  std::string_view memory_;
  std::string file_name_;
  Header header_;
  Target target_;
};

}  // namespace kiln::pack
