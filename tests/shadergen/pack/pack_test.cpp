#include <random>

#include <gtest/gtest.h>

#include <kiln/pack.hpp>

#include "shadergen/bake/bake.hpp"
#include "shadergen/base/files.hpp"
#include "tests/shadergen/pack/fuzzing.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::test {
namespace {

constexpr const char* packed_source = R"(#version 450
layout(local_size_x_id = 0, local_size_y = SIZE) in;
layout(constant_id = 1) const int MAPS = 2;
struct Part { mat2x3 turn[2]; };
layout(binding = 0) buffer Parts { int count; Part parts[]; };
layout(binding = 1, rgba8) uniform image2D maps[MAPS];
layout(push_constant) uniform Push { int step; };
void main() {
#ifdef COUNT
  count += step;
#endif
})";

class Packs : public testing::Test {
 protected:
  Packs() {
    const project::BakeSource source{
        .record = {.name = "parts",
                   .file = "parts.comp",
                   .defines = {{"FIXED", "7"}},
                   .axes = {must(project::make_axis("SIZE", {"4", "2", "8"}, false)),
                            must(project::make_axis("COUNT", {}, true))}},
        .file = dir.write("parts.comp", packed_source),
        .exclusions = {must(project::parse_exclusion("SIZE=8,COUNT"))}};
    const bake::Outcome outcome = bake::bake({source}, {.jobs = 3, .cache = dir / "cache"});
    must(bake::write_pack(outcome.contents.value(), file));
    bytes = must(read_file(file));
  }

  TempDir dir;
  std::filesystem::path file = dir / "a.kpack";
  std::string bytes;
};

TEST_F(Packs, GiveWhatACompileGives) {
  const Pack pack = must(Pack::open(file));
  const std::vector<std::vector<Define>> variants = must(pack.variants("parts"));
  EXPECT_EQ(variants.size(), 5U);
  for (const std::vector<Define>& variant : variants) {
    const Shader compiled = must(compile(dir / "parts.comp", {.defines = variant}).shader);
    const Shader found = must(pack.find("parts.comp", {variant.rbegin(), variant.rend()}));
    EXPECT_TRUE(is_valid(found.words));
    EXPECT_EQ(found.words, compiled.words);
    EXPECT_EQ(found.reflection, compiled.reflection);
  }
  EXPECT_EQ(must(pack.find("parts", {{"FIXED", "7"}})).reflection.workgroup_size[1], 4U);
}

TEST_F(Packs, SayWhatTheyLack) {
  const Pack pack = must(Pack::open(file));
  EXPECT_EQ(error_of(pack.find("part")).code, "pack-no-shader");
  for (const std::vector<Define>& variant : std::vector<std::vector<Define>>{
           {{"SIZE", "3"}}, {{"OTHER", "1"}}, {{"FIXED", "8"}}, {{"SIZE", "8"}, {"COUNT", "1"}}})
    EXPECT_EQ(error_of(pack.find("parts", variant)).code, "pack-no-variant");
  EXPECT_EQ(error_of(Pack::open(dir / "parts.comp")).code, "not-a-pack");
  EXPECT_EQ(error_of(Pack::open(dir / "none")).code, "file-missing");
  bytes[8] = 3;
  EXPECT_EQ(error_of(Pack::open(dir.write("new", bytes))).code, "pack-version");
}

TEST_F(Packs, FollowSpecializationOrRefuseIt) {
  const Pack pack = must(Pack::open(file));
  EXPECT_EQ(
      must(pack.find("parts", {}, std::vector<SpecValue>{{0, 16}, {1, 2}})).reflection.workgroup_size[0],
      16U);
  EXPECT_EQ(error_of(pack.find("parts", {}, std::vector<SpecValue>{{1, 3}})).code, "pack-specialization");
}

TEST_F(Packs, RefuseEveryTruncationAndEveryDamagedByte) {
  ASSERT_TRUE(read_whole_pack(bytes));
  const std::vector<std::uint32_t> words = must(must(Pack::open(file)).find("parts")).words;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_FALSE(read_whole_pack(bytes.substr(0, at))) << at;
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << at % 8));
    const Result<Pack> pack = Pack::from_memory(std::as_bytes(std::span(damaged)));
    if (!pack) continue;
    EXPECT_FALSE(pack->verify()) << at;
    EXPECT_EQ(pack->find("parts").value_or(Shader{words}).words, words) << at;
  }
  const Pack open = must(Pack::open(file));
  std::filesystem::resize_file(file, 100);
  EXPECT_EQ(error_of(open.find("parts")).code, "pack-damaged");
}

TEST_F(Packs, SurviveDamageUnderForgedChecksums) {
  std::minstd_rand random;
  const auto scramble = [&](std::string& text) {
    text[random() % text.size()] = static_cast<char>(random());
  };
  int accepted = 0;
  constexpr int rounds = 600;
  for (int round = 0; round < rounds; ++round) {
    std::string forged = bytes;
    round % 2 == 0 ? scramble(forged) : edit_chunk(forged, random(), scramble);
    reseal(forged);
    accepted += read_whole_pack(forged) ? 1 : 0;
  }
  EXPECT_GT(accepted, 0);
  EXPECT_LT(accepted, rounds);
}

TEST(BakeCache, KeepsAWarningsColumn) {
  const TempDir dir;
  const project::BakeSource source{.record = {.name = "a", .file = "a.comp"},
                                   .file = dir.write("a.comp", "#version 450\nint a__b;\nvoid main() {}")};
  for (const std::size_t cached : {0, 1}) {
    const bake::Outcome outcome = bake::bake({source}, {.cache = dir / "cache"});
    EXPECT_EQ(outcome.counts.cached, cached);
    EXPECT_EQ(outcome.diagnostics.at(0).column, 5U);
  }
}

TEST(ChunkStore, HoldsEachChunkOnceInMemoryOrInItsFile) {
  bake::ChunkStore store(8);
  for (const char* chunk : {"first", "second", "third", "second"})
    EXPECT_EQ(must(store.get(store.add(chunk))), chunk);
  EXPECT_EQ(store.count(), 3U);
}

}  // namespace
}  // namespace kiln::test
