// SPIR-V, packs, the bake's cache and the parts of pictures that no library reads for us.
#include "engine/media/codecs.hpp"
#include "engine/media/png.hpp"
#include "engine/media/textures.hpp"
#include "shadergen/bake/bake.hpp"
#include "shadergen/bake/cache_entries.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/optimize/optimize.hpp"
#include "shadergen/spirv/module.hpp"
#include "tests/engine/media/texture_files.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/shadergen/pack/fuzzing.hpp"
#include "tests/shadergen/passes/legalize/examples.hpp"
#include "tests/shadergen/passes/legalize/fuzzing.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/shadergen/passes/optimize/random_shader.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::fuzz {
namespace {

using spirv::Word;

std::string bytes_of(const std::vector<Word>& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(Word)};
}

Seeds module_seeds() {
  Seeds seeds;
  for (const test::Example& example : test::examples())
    seeds.push_back(bytes_of(test::snippet(example.instructions, {1, example.spirv})));
  return seeds;
}

bool read_module(const std::string& bytes) {
  const std::vector<Word> words = spirv::to_words(bytes).value_or(std::vector<Word>());
  // A large but legal id bound only makes the runs slow.
  if (words.size() > 3 && words[3] > 1 << 12 && words[3] < 1 << 22) return false;
  return test::legalize_everywhere(words) > 0;
}

void mutate_module(std::string& bytes, std::minstd_rand& random, const Mutator& plain) {
  Result<std::vector<Word>> words = spirv::to_words(bytes);
  if (!words || random() % 4 == 0) return plain(bytes);
  test::mutate(*words, random);
  bytes = bytes_of(*words);
}

Seeds optimizer_seeds() {
  Seeds seeds = module_seeds();
  seeds.resize(8);
  for (std::uint32_t seed = 0; seed < 8; ++seed)
    seeds.push_back(bytes_of(test::must(test::compile_text("a.comp", test::random_shader(seed))).words));
  return seeds;
}

/// The optimizer must survive any module that parses, and keep a valid one valid.
bool optimize_module(const std::string& bytes) {
  const std::vector<Word> words = spirv::to_words(bytes).value_or(std::vector<Word>());
  if (words.size() > 3 && words[3] > 1 << 16) return false;
  const Result<spirv::Module> module = spirv::parse(words);
  if (!module || !optimize(*module)) return false;
  const Result<Shader> shader = finish(*module, {}, {.reflect = false, .optimize = true});
  for (const Diagnostic& warning : shader ? shader->warnings : Diagnostics())
    require(warning.code != codes::not_optimized || !test::contains(warning.message, "SPIRV-Tools:"),
            warning.message);
  return true;
}

Seeds pack_seeds() {
  const test::TempDir dir;
  Seeds seeds;
  for (const std::string name : {"spec_workgroup.comp", "spec_array_size.frag", "row_major.frag"}) {
    const project::BakeSource source{
        .record = {.name = name,
                   .file = name,
                   .axes = {test::must(project::make_axis("A", {"1", "2"}, true))}},
        .file = test::source_path("tests/cases/reflect") / name};
    test::must(bake::write_pack(bake::bake({source}, {.jobs = 1}).contents.value(), dir / "a.kpack"));
    seeds.push_back(test::must(read_file(dir / "a.kpack")));
  }
  return seeds;
}

void mutate_pack(std::string& bytes, std::minstd_rand& random, const Mutator& plain) {
  if (random() % 2 == 0) {
    plain(bytes);
  } else {
    test::edit_chunk(bytes, random(), plain);
  }
  if (random() % 16 != 0) test::reseal(bytes);
}

/// Entries as they are once their checksum has held.
Seeds cache_seeds() {
  const Diagnostics warnings{{Severity::warning, "glsl", "unused", "a.frag", 3}};
  const bake::CachedVariant memory{
      {{"a.frag", {1, 2}}, {"tint.h", bake::digest_bytes("x")}}, {3, 4}, warnings};
  return {pack::encode(bake::CachedVariants{memory, {}}),
          pack::encode(bake::CachedModule{"code", "facts", warnings})};
}

template <class Entry>
bool read_cache_entry(const std::string& bytes) {
  const std::optional<Entry> entry = pack::decode<Entry>(bytes);
  if (!entry) return false;
  const std::string written = pack::encode(*entry);
  const std::optional<Entry> again = pack::decode<Entry>(written);
  require(again && pack::encode(*again) == written, "a cache entry does not read back");
  return true;
}

bool read_cache(const std::string& bytes) {
  return read_cache_entry<bake::CachedVariants>(bytes) || read_cache_entry<bake::CachedModule>(bytes);
}

Seeds volume_seeds() {
  return {"BIN\n" + bytes_of({2, 3, 1, 1, 0, 0}), "BIN\n" + bytes_of({1, 1, 1, 10 << 16 | 2, 0, 0})};
}

bool read_volume(const std::string& bytes) {
  const Result<media::Texels> texels = media::load_texture(
      {.files = {"a.bin"}, .is_volume = true}, [&](const std::filesystem::path&) { return bytes; });
  require(!texels || texels->bytes.size() < bytes.size(), "a volume is larger than its file");
  return texels.has_value();
}

bool read_texture(const std::string& bytes) {
  // As one of many, it may take only a megabyte, which keeps each run quick.
  const Result<media::Texels> texels = media::decode_picture(bytes, {.layers = 1024});
  if (!texels) return false;
  std::uint64_t count = 0;
  for (std::uint32_t level = 0; level < texels->levels; ++level)
    count += texels->shape().texels_in_level(level);
  require(count > 0 && texels->bytes.size() == count * media::texel_format(texels->format).texel_bytes,
          "a texture's bytes do not fill its shape");
  return true;
}

/// These files are found by offsets, which an insertion would only spoil.
void overwrite_a_byte(std::string& bytes, std::minstd_rand& random, const Mutator& plain) {
  if (bytes.empty() || random() % 4 == 0) return plain(bytes);
  bytes[random() % bytes.size()] = static_cast<char>(random());
}

Seeds reference_seeds() { return {test::must(read_file(test::source_path("tests/formats/1/all.png")))}; }

}  // namespace

std::vector<Parser> binary_parsers() {
  return {{"spirv", module_seeds, read_module, mutate_module},
          {"optimizer", optimizer_seeds, optimize_module, mutate_module},
          {"cache", cache_seeds, read_cache},
          {"volume", volume_seeds, read_volume},
          {"exr", test::exr_examples, read_texture, overwrite_a_byte},
          {"dds", test::dds_examples, read_texture, overwrite_a_byte},
          {"ktx2", test::ktx2_examples, read_texture, overwrite_a_byte},
          {"reference", reference_seeds,
           [](const std::string& bytes) { return !media::png_text(bytes, "Driver").empty(); }},
          {"pack", pack_seeds, [](const std::string& bytes) { return test::read_whole_pack(bytes); },
           mutate_pack}};
}

}  // namespace kiln::fuzz
