#include <functional>

#include <gtest/gtest.h>

#include "shadergen/spirv/rewriter.hpp"
#include "tests/shadergen/passes/legalize/examples.hpp"
#include "tests/shadergen/passes/legalize/snippet.hpp"
#include "tests/support/modules.hpp"
#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using namespace spirv;

const std::string diamond = R"(OpSelectionMerge %end None; OpBranchConditional %true %then %end
  %then = OpLabel; %sum = OpIAdd %uint %u1 %u2; OpBranch %end; %end = OpLabel; %result = OpPhi %uint %u0 %entry %sum %then)";

Instruction first_with(const Module& module, Op op) {
  for (const Code& section : module.sections) {
    for (const Instruction instruction : section) {
      if (instruction.op() == op) return instruction;
    }
  }
  throw std::runtime_error("no " + name_of(op));
}

TEST(Code, PacksStringsAsTheAssemblerDoes) {
  for (const std::string name : {"", "abc", "abcd", "größe"}) {
    const Module module = must(parse(snippet("OpName %main \"" + name + '"', {1, 0})));
    Code code;
    code.emit(Op::Name, first_with(module, Op::Name)[1], name);
    EXPECT_TRUE(std::ranges::equal(code.words(), module[Section::names].words())) << name;
    EXPECT_EQ(code.at(0).string(2), name);
  }
}

TEST(Parse, GivesBackTheSameWords) {
  for (const Example& example : examples()) {
    const std::vector<Word> words = snippet(example.instructions, {1, example.spirv});
    EXPECT_EQ(must(parse(words)).words(), words) << example.name;
  }
}

TEST(Parse, RefusesEveryTruncation) {
  const std::vector<Word> words = snippet(diamond, {1, 6});
  const std::string_view bytes = to_bytes(words);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    const auto module =
        to_words(bytes.substr(0, size)).and_then([](const std::vector<Word>& cut) { return parse(cut); });
    // Cut just after the memory model, it is a whole module, which legalize refuses for having no entry
    // point.
    EXPECT_TRUE(!module || (*module)[Section::entry_points].empty()) << size;
  }
}

/// Adds types, each made of `parts` of the one before.
void nest_types(Module& module, int depth, std::size_t parts) {
  Id inner = first_with(module, Op::TypeInt)[1];
  for (int level = 0; level < depth; ++level) {
    const std::vector<Id> members(parts, inner);
    inner = module.new_id();
    module[Section::globals].emit(Op::TypeStruct, inner, members);
  }
}

TEST(Parse, NamesEachFault) {
  using enum Section;
  const std::vector<std::pair<std::string, std::function<void(Module&)>>> faults{
      {"spirv-version", [](Module& m) { m.version = {2, 0}; }},
      {"spirv-id-bound", [](Module& m) { m.bound = 0xFFFFFFFF; }},
      {"spirv-id-bound", [](Module& m) { m.bound = 0; }},
      {"spirv-id-range", [](Module& m) { m[names].emit(Op::Name, m.bound, "past"); }},
      {"spirv-id-range", [](Module& m) { m[names].emit(Op::Name, 0, "zero"); }},
      {"spirv-id-undefined", [](Module& m) { m[names].emit(Op::Name, m.new_id(), "lost"); }},
      {"spirv-id-repeated",
       [](Module& m) { m[globals].emit(Op::TypeSampler, first_with(m, Op::TypeInt)[1]); }},
      {"spirv-instruction-size", [](Module& m) { *m[globals].extend(1) = 0; }},
      {"spirv-operands", [](Module& m) { m[names].emit(Op::Name, 1, 0x61616161); }},
      {"spirv-operands", [](Module& m) { m[annotations].emit(Op::Decorate, 1, Decoration::Binding); }},
      {"spirv-operands", [](Module& m) { m[annotations].emit(Op::Decorate, 1, Decoration::Flat, 1); }},
      {"spirv-layout", [](Module& m) { m[globals].emit(Op::Capability, Capability::Int64); }},
      {"spirv-layout", [](Module& m) { m[functions].emit(Op::Label, m.new_id()); }},
      {"spirv-type-cycle",
       [](Module& m) {
         const Id id = m.new_id();
         m[globals].emit(Op::TypeStruct, id, id);
       }},
      {"spirv-limit",
       [](Module& m) {
         for (int i = 0; i < 9000; ++i) m[extensions].emit(Op::Extension, "a");
       }},
      {"spirv-type-depth", [](Module& m) { nest_types(m, 100000, 1); }},
      {"spirv-type-depth", [](Module& m) { nest_types(m, 64, 2); }},
  };
  for (const auto& [code, spoil] : faults) {
    Module module = must(parse(snippet("", {1, 3})));
    spoil(module);
    EXPECT_EQ(error_of(parse(module.words())).code, code);
  }
  EXPECT_EQ(error_of(to_words("#version 450")).code, "spirv-magic");
  EXPECT_EQ(error_of(parse(std::vector<Word>(9, 1))).code, "spirv-magic");
}

TEST(Grammar, FindsTheIdsThatTheDisassemblerMarks) {
  std::vector<Example> all = examples();
  all.push_back(
      {.spirv = 6,
       .instructions = R"(%glsl = OpExtInstImport "GLSL.std.450"; %x = OpExtInst %float %glsl FMax %f1 %f1
    %v = OpSpecConstantOp %uvec2 VectorShuffle %u1 %u2 1 0; %y = OpImageSampleExplicitLod %vec4 %u1 %u2 Grad|ConstOffset %u1 %u2 %u3
    OpStore %u1 %u2 Aligned|MakePointerAvailable 4 %u3; OpSwitch %u1 %b 1 %b 2 %b 3 %b; %b = OpLabel)"});
  for (const Example& example : all) {
    const Module module = must(parse(snippet(example.instructions, {1, example.spirv})));
    const Index index(module);
    std::ptrdiff_t ids = 0;
    for (const Code& section : module.sections) {
      for (const Instruction instruction : section)
        index.for_each_id(instruction, [&](std::uint32_t) { ++ids; });
    }
    // OpenCL.std mixes in literals, so its arguments are opaque.
    if (example.name != "opencl_called") {
      EXPECT_EQ(ids, std::ranges::count(text_of(module.words()), '%')) << example.name;
    }
  }
}

TEST(Grammar, SaysWhenItCannotTell) {
  Code code;
  code.emit(static_cast<Op>(60000), 1);
  code.emit(Op::Load, 1, 2, 3, 0x80000000, 4);
  for (const Instruction instruction : code) EXPECT_FALSE(for_each_id(instruction, {}, [](std::uint32_t) {}));
  EXPECT_EQ(name_of(code.at(0).op()), "opcode 60000");
}

TEST(Rewriter, ComputesAPhiOperandInItsParentBlock) {
  Module module = must(parse(snippet(diamond, {1, 6})));
  const Index index(module);
  Rewriter edit(module, index);
  const Instruction phi = first_with(module, Op::Phi);
  edit.set_word(phi, 3, edit.before_use(phi, 3).value(Op::Not, phi[1], edit.uint_constant(7)));
  EXPECT_TRUE(edit.commit());
  EXPECT_TRUE(is_valid(module.words()));
  EXPECT_TRUE(contains(text_of(module.words()), "OpNot %uint %uint_7\nOpSelectionMerge"));
}

TEST(Rewriter, MendsPhisWhenABlockIsSplit) {
  Module module = must(parse(snippet(diamond, {1, 6})));
  const Index index(module);
  Rewriter edit(module, index);
  const Id sum = first_with(module, Op::IAdd)[2];
  const Id second_half = edit.new_id();
  const Rewriter::Place place = edit.after(index.definition(sum));
  place.emit(Op::Branch, second_half);
  place.emit(Op::Label, second_half);
  edit.commit();
  EXPECT_TRUE(is_valid(module.words()));
  EXPECT_EQ(first_with(module, Op::Phi)[5], sum);
  EXPECT_EQ(first_with(module, Op::Phi)[6], second_half);
}

TEST(Rewriter, MendsPhisWhenAnEdgeIsLost) {
  Module module = must(parse(snippet(diamond, {1, 6})));
  const Index index(module);
  Rewriter edit(module, index);
  edit.replace(first_with(module, Op::Branch)).emit(Op::Return);
  edit.commit();
  EXPECT_TRUE(is_valid(module.words()));
  EXPECT_EQ(first_with(module, Op::Phi).size(), 5U);
}

}  // namespace
}  // namespace kiln::test
