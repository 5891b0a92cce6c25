#include "shadergen/bake/compile_record.hpp"

#include <map>

#include <kiln/utf8_path.hpp>

#include "shadergen/bake/cache.hpp"
#include "shadergen/bake/chunk_store.hpp"
#include "shadergen/pack/format.hpp"
#include "shadergen/pack/records.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::bake {

void fields(auto& archive, RecordedSource::Module& value) { archive(value.variant, value.key); }

namespace {

constexpr std::uint64_t max_record_bytes = std::uint64_t{64} << 20;
/// Half of one of the cache's buckets, and about 170,000 variants.
constexpr std::size_t max_entry_bytes = max_record_bytes / 32;

/// A RecordedSource without its modules. Text stands for each path.
struct StoredSource {
  /// A PackedShader: the file, its defines and its axes.
  std::string shader;
  std::vector<std::string> include_dirs;
  std::string preamble_file;
  std::string compiler_folder;
  CompileOptions options;
  bool is_inferred = false;
};

void fields(auto& archive, StoredSource& value) {
  CompileOptions& options = value.options;
  Version spirv = options.target.spirv.value_or(Version{0, 0});
  archive(value.shader, value.include_dirs, value.preamble_file, value.compiler_folder, value.is_inferred,
          options.target.vulkan.minor, spirv.major, spirv.minor, options.target.scalar_block_layout,
          options.stage, options.entry_point, options.optimize, options.strip, options.keep_names,
          options.preamble, options.language, options.compiler.command);
  if (spirv.major != 0) options.target.spirv = spirv;
  archive.require(options.stage <= Stage::callable);
}

struct StoredEntry {
  /// Encoded StoredSources.
  std::vector<std::string> sources;
  std::vector<std::vector<RecordedSource::Module>> modules;
};

void fields(auto& archive, StoredEntry& value) {
  archive(value.sources, value.modules);
  archive.require(value.sources.size() == value.modules.size());
}

std::string encode_source(const RecordedSource& source, const std::filesystem::path& current_folder) {
  const auto in_full = [&](const std::filesystem::path& path) { return to_utf8(current_folder / path); };
  const CompileOptions& options = source.options;
  StoredSource stored{
      .shader = pack::encode_record(
          PackedShader{.file = in_full(source.file), .defines = options.defines, .axes = source.axes}),
      .preamble_file = options.preamble_file.empty() ? "" : in_full(options.preamble_file),
      .compiler_folder = options.compiler.command.empty() ? "" : in_full(options.compiler.folder),
      .options = options,
      .is_inferred = source.is_inferred};
  for (const std::filesystem::path& folder : options.include_dirs)
    stored.include_dirs.push_back(in_full(folder));
  return pack::encode(stored);
}

std::optional<RecordedSource> decode_variant(std::string_view bytes, std::uint32_t number) {
  std::optional<StoredSource> stored = pack::decode<StoredSource>(bytes);
  const std::optional<PackedShader> shader = stored ? pack::decode_shader(stored->shader) : std::nullopt;
  if (!shader || number >= pack::combinations_of(shader->axes)) return std::nullopt;
  CompileOptions& options = stored->options;
  options.defines = shader->defines;
  for (Define& define : pack::defines_of(shader->axes, number)) options.defines.push_back(std::move(define));
  for (const std::string& folder : stored->include_dirs) options.include_dirs.push_back(utf8_path(folder));
  options.preamble_file = utf8_path(stored->preamble_file);
  options.compiler.folder = utf8_path(stored->compiler_folder);
  return RecordedSource{
      .file = utf8_path(shader->file), .options = std::move(options), .is_inferred = stored->is_inferred};
}

}  // namespace

std::uint64_t module_key(std::span<const std::uint32_t> words) {
  return pack::hash64(compress(spirv::to_bytes(words)));
}

std::filesystem::path default_record_folder() {
  const std::filesystem::path caches = platform::user_cache_folder();
  return caches.empty() ? caches : caches / "kiln/sources";
}

void record_sources(const std::filesystem::path& folder, std::span<const RecordedSource> sources) {
  std::error_code error;
  const std::filesystem::path current_folder = std::filesystem::current_path(error);
  if (folder.empty() || sources.empty() || error) return;
  StoredEntry entry;
  for (const RecordedSource& source : sources) {
    entry.sources.push_back(encode_source(source, current_folder));
    entry.modules.push_back(source.modules);
  }
  const Digest key = digest_of(entry.sources);
  const std::string bytes = pack::encode(entry);
  Cache cache(folder, max_record_bytes);
  if (bytes.size() > max_entry_bytes || cache.load<std::string>(key) == bytes) return;
  cache.store(key, bytes);
  (void)cache.close();
}

CompileRecord::CompileRecord(const std::filesystem::path& folder) {
  const Cache cache(folder, max_record_bytes);
  for (const Digest& key : cache.keys()) {
    StoredEntry entry =
        pack::decode<StoredEntry>(cache.peek<std::string>(key).value_or("")).value_or(StoredEntry());
    for (std::size_t at = 0; at < entry.sources.size(); ++at) {
      for (const RecordedSource::Module& module : entry.modules[at])
        variants_.emplace(module.key, Variant{static_cast<std::uint32_t>(sources_.size()), module.variant});
      sources_.push_back(std::move(entry.sources[at]));
    }
  }
}

std::vector<RecordedSource> CompileRecord::sources_of(std::span<const std::uint32_t> words) const {
  if (variants_.empty()) return {};
  // Of a source's variants that made one module, the first serves for all.
  std::map<std::string_view, std::uint32_t> first_variants;
  for (auto [at, end] = variants_.equal_range(module_key(words)); at != end; ++at) {
    std::uint32_t& number =
        first_variants.try_emplace(sources_[at->second.source], at->second.number).first->second;
    number = std::min(number, at->second.number);
  }
  std::vector<RecordedSource> found;
  for (const auto& [bytes, number] : first_variants) {
    if (std::optional<RecordedSource> source = decode_variant(bytes, number))
      found.push_back(std::move(*source));
  }
  return found;
}

}  // namespace kiln::bake
