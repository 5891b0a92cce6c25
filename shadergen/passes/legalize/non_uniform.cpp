// Vulkan wants NonUniform on the very operand that an image is accessed through. glslang leaves it on the
// index, where a constructor such as sampler2D(textures[nonuniformEXT(i)], s) or a function call comes
// between the two.
#include <set>
#include <unordered_map>

#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

constexpr Rule non_uniform_missing{codes::non_uniform_missing, "VUID-RuntimeSpirv-None-10148",
                                   "add NonUniform"};

class NonUniformSpreader {
 public:
  explicit NonUniformSpreader(Legalizer& legalizer) : legalizer_(legalizer), index_(legalizer.index()) {}

  void spread(const std::vector<Id>& decorated) {
    for (const Instruction instruction : legalizer_.module[Section::functions]) read(instruction);
    std::set<Id> varying = follow(decorated, derived_);
    bool is_faulty = false;
    for (const auto& [access, operand] : accesses_) {
      if (!varying.contains(operand) || is_decorated(operand)) continue;
      legalizer_.report(non_uniform_missing, access,
                        "{0} uses a descriptor of a NonUniform index, and does not say so");
      is_faulty = true;
    }
    if (legalizer_.provenance != Provenance::foreign) {
      // nonuniformEXT(sampler2D(t, s)) marks only a copy, which an optimizer may see through.
      varying.merge(follow(decorated, sources_));
    } else if (!is_faulty) {
      return;
    }
    for (const Id value : varying) {
      if (!is_decorated(value) && index_.definition(value).op() != Op::FunctionParameter)
        legalizer_.edit().decorate(value, Decoration::NonUniform);
    }
  }

 private:
  using Links = std::unordered_multimap<Id, Id>;

  [[nodiscard]] bool is_decorated(Id value) const {
    return index_.has_decoration(value, Decoration::NonUniform);
  }

  /// An image, a sampler, the two combined, or a pointer to any of them.
  [[nodiscard]] bool is_handle(Id value) const {
    const Instruction type = index_.definition(index_.type_of(value));
    if (type.op() == Op::TypePointer) return type.as<StorageClass>(2) == StorageClass::UniformConstant;
    return type.op() == Op::TypeImage || type.op() == Op::TypeSampler || type.op() == Op::TypeSampledImage;
  }

  /// Whether a handle may be another in each invocation, as far as its own function tells.
  [[nodiscard]] bool is_chosen(Id handle) const { return chosen_.contains(handle); }

  void derive(Id result, Id source) {
    derived_.emplace(source, result);
    if (!is_chosen(source)) return;
    chosen_.insert(result);
    sources_.emplace(result, source);
  }

  void read(Instruction instruction) {
    const Id result = instruction[2];
    switch (instruction.op()) {
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
        return read_access_chain(instruction);
      case Op::FunctionParameter:
        chosen_.insert(result);
        return;
      case Op::SampledImage:
        derive(result, instruction[3]);
        return derive(result, instruction[4]);
      case Op::Load:
      case Op::CopyObject:
      case Op::Image:
        if (is_handle(result)) derive(result, instruction[3]);
        return;
      case Op::ImageTexelPointer:
        accesses_.emplace_back(instruction, result);
        return derive(result, instruction[3]);
      case Op::FunctionCall:
        return read_call(instruction);
      default:
        if (const OpInfo* info = find_op(instruction.op());
            info != nullptr && info->op_class == OpClass::Image)
          accesses_.emplace_back(instruction, instruction[info->first_operand()]);
    }
  }

  void read_access_chain(Instruction chain) {
    if (!is_handle(chain[2])) return;
    derive(chain[2], chain[3]);
    for (const Id subscript : chain.words(4)) {
      if (is_constant(index_.definition(subscript).op())) continue;
      derived_.emplace(subscript, chain[2]);
      chosen_.insert(chain[2]);
    }
  }

  void read_call(Instruction call) {
    const Function* callee = index_.function(call[3]);
    if (callee == nullptr) return;
    Word at = 4;
    for (const Instruction parameter : callee->code) {
      if (parameter.op() == Op::Label) break;
      if (parameter.op() != Op::FunctionParameter) continue;
      if (is_handle(parameter[2])) derived_.emplace(call[at], parameter[2]);
      ++at;
    }
  }

  /// All that the links lead to from the starts.
  static std::set<Id> follow(std::vector<Id> pending, const Links& links) {
    std::set<Id> reached(pending.begin(), pending.end());
    while (!pending.empty()) {
      const auto [first, last] = links.equal_range(pending.back());
      pending.pop_back();
      for (auto link = first; link != last; ++link) {
        if (reached.insert(link->second).second) pending.push_back(link->second);
      }
    }
    return reached;
  }

  Legalizer& legalizer_;
  const Index& index_;
  /// From an index or a handle to the handles that are made of it, and back among those that are chosen.
  Links derived_;
  Links sources_;
  std::set<Id> chosen_;
  /// Each with the operand that must be decorated.
  std::vector<std::pair<Instruction, Id>> accesses_;
};

}  // namespace

void spread_non_uniform(Legalizer& legalizer) {
  std::vector<Id> decorated;
  for (const Instruction annotation : legalizer.module[Section::annotations]) {
    if (applies(annotation, Decoration::NonUniform)) decorated.push_back(annotation[1]);
  }
  if (!decorated.empty()) NonUniformSpreader(legalizer).spread(decorated);
}

}  // namespace kiln::passes
