// An OpSampledImage must be used in its own block. glslang makes it for the first argument of a texture call,
// and a `?:`, `&&` or `||` in a later one then starts another block.
#include <functional>

#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

constexpr Rule sampled_image_block{codes::sampled_image_block, "SPIR-V: Universal Validation Rules",
                                   "combine the image and the sampler again where they are used"};

class SampledImageMover {
 public:
  explicit SampledImageMover(Legalizer& legalizer) : legalizer_(legalizer), index_(legalizer.index()) {}

  void run() {
    for (const Function& function : index_.functions()) {
      for (const Block& block : function.blocks) {
        for (const Instruction user : block.code) inspect(block, user);
      }
    }
    for (const auto& [user, at, value] : operands_) legalizer_.edit().set_word(user, at, value);
  }

 private:
  struct NewOperand {
    Instruction user;
    std::uint32_t at;
    Id value;
  };

  void inspect(const Block& block, Instruction user) {
    const OpInfo* info = find_op(user.op());
    if (info == nullptr || (info->op_class != OpClass::Image && user.op() != Op::CopyObject)) return;
    index_.for_each_id(user, [&](std::uint32_t at) {
      const Instruction combination = origin_of(user[at]);
      if (combination.op() != Op::SampledImage || !std::less{}(combination.data(), block.code.words.data()))
        return;
      legalizer_.report(sampled_image_block, user, "{0} uses an OpSampledImage of another block");
      const Rewriter::Place place = legalizer_.edit().before(user);
      const Id image = load_again(place, combination[3]);
      const Id sampler = load_again(place, combination[4]);
      const Id combined = place.value(Op::SampledImage, combination[1], image, sampler);
      copy_decorations(combination[2], combined);
      if (is_non_uniform(user[at]) && !is_non_uniform(combination[2]))
        legalizer_.edit().decorate(combined, Decoration::NonUniform);
      operands_.push_back({user, at, combined});
    });
  }

  [[nodiscard]] bool is_non_uniform(Id value) const {
    return index_.has_decoration(value, Decoration::NonUniform);
  }

  /// nonuniformEXT makes a copy. That hides the fault from validators, so a foreign module is left with it.
  [[nodiscard]] Instruction origin_of(Id value) const {
    const Instruction definition = index_.definition(value);
    const bool looks_through =
        definition.op() == Op::CopyObject && legalizer_.provenance != Provenance::foreign;
    return looks_through ? index_.definition(definition[3]) : definition;
  }

  /// Descriptors do not change while a shader runs.
  Id load_again(const Rewriter::Place& place, Id handle) {
    const Instruction load = index_.definition(handle);
    if (load.op() != Op::Load || index_.storage_of(load[3]) != StorageClass::UniformConstant) return handle;
    const Id again = place.value(Op::Load, load[1], load.words(3));
    copy_decorations(handle, again);
    return again;
  }

  void copy_decorations(Id from, Id to) {
    index_.for_each_annotation(from, [&](const Annotation& annotation) {
      const Instruction decoration = annotation.instruction;
      legalizer_.edit().append(Section::annotations).emit(decoration.op(), to, decoration.words(2));
    });
  }

  Legalizer& legalizer_;
  const Index& index_;
  /// They are written last, since `origin_of` reads the operands of copies.
  std::vector<NewOperand> operands_;
};

}  // namespace

void move_sampled_images(Legalizer& legalizer) {
  if (has_opcode(legalizer.module[Section::functions], Op::SampledImage)) SampledImageMover(legalizer).run();
}

}  // namespace kiln::passes
