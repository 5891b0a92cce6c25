// An image's format is part of its SPIR-V type, but a GLSL parameter takes images of any format. Dropping the
// format from the image would ask more of the device, so the function is copied for each format instead.
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

constexpr Rule image_argument{codes::image_argument, "SPIR-V: OpFunctionCall",
                              "call a copy of the function that has the format"};

/// Whether the two are images, or equal arrays of them, that differ in their format alone.
bool differ_in_format(const Index& index, Id first, Id second) {
  const Instruction a = index.definition(first);
  const Instruction b = index.definition(second);
  if (a.op() != b.op()) return false;
  if (is_array(a.op())) return a[3] == b[3] && differ_in_format(index, a[2], b[2]);
  constexpr Word format_at = 8;
  for (Word at = 2; at < format_at; ++at) {
    if (a[at] != b[at]) return false;
  }
  return a.op() == Op::TypeImage && a[format_at] != b[format_at];
}

class ImageSpecializer {
 public:
  explicit ImageSpecializer(Legalizer& legalizer) : legalizer_(legalizer), index_(legalizer.index()) {}

  void run() {
    std::unordered_set<Id> called;
    bool has_mismatch = false;
    for (const Function& function : index_.functions()) {
      for (const Instruction call : function.calls) {
        called.insert(call[3]);
        has_mismatch |= !variant_for(call).images.empty();
      }
    }
    if (!has_mismatch) return;
    for (const Instruction name : legalizer_.module[Section::names]) {
      if (name.op() == Op::Name) names_.emplace(name[1], name);
    }
    for (const Function& function : index_.functions()) {
      if (!called.contains(function.id)) reach({function.id, {}});
    }
    while (!pending_.empty()) {
      const Variant variant = std::move(pending_.back());
      pending_.pop_back();
      write(variant);
    }
    remove_replaced_functions();
  }

 private:
  struct Variant {
    Id function;
    /// By parameter's number, what it points at in place of its declared type. Empty for the original.
    std::map<Word, Id> images;

    auto operator<=>(const Variant&) const = default;
  };

  [[nodiscard]] Id image_of(Id pointer) const {
    const auto found = images_.find(pointer);
    return found != images_.end() ? found->second : index_.pointee_of(pointer);
  }

  [[nodiscard]] Variant variant_for(Instruction call) const {
    Variant variant{call[3], {}};
    const Instruction signature = index_.definition(index_.definition(call[3])[4]);
    for (Word number = 0; 4 + number < call.size(); ++number) {
      const Instruction parameter = index_.definition(signature[3 + number]);
      const Id given = image_of(call[4 + number]);
      if (parameter.op() == Op::TypePointer && differ_in_format(index_, given, parameter[3]))
        variant.images.emplace(number, given);
    }
    return variant;
  }

  /// The variant's id. Past the limit on copies it is the original's, which the validator then refuses.
  Id reach(Variant variant) {
    const Function* function = index_.function(variant.function);
    if (function == nullptr) return variant.function;
    if (const auto known = variants_.find(variant); known != variants_.end()) return known->second;
    Id id = variant.function;
    if (!variant.images.empty()) {
      if (function->code.words.size() > words_left_) return reach({variant.function, {}});
      words_left_ -= function->code.words.size();
      id = legalizer_.edit().new_id();
    }
    variants_.emplace(variant, id);
    pending_.push_back(std::move(variant));
    return id;
  }

  Id callee_of(Instruction call) {
    Variant variant = variant_for(call);
    if (!variant.images.empty())
      legalizer_.report(image_argument, call, "{0} passes an image whose format the parameter lacks");
    return reach(std::move(variant));
  }

  void write(const Variant& variant) {
    const Function& function = *index_.function(variant.function);
    images_.clear();
    if (!variant.images.empty()) return copy(function, variant);
    // Copies that are still to be written read this function, so its own calls change last.
    for (const Instruction call : function.calls) new_callees_.emplace_back(call, callee_of(call));
  }

  void copy(const Function& function, const Variant& variant) {
    Rewriter& edit = legalizer_.edit();
    std::unordered_map<Id, Id> copies;
    for (const Instruction instruction : function.code) {
      const Id result = result_of(instruction);
      if (result == 0) continue;
      copy_annotations(result,
                       copies[result] = result == function.id ? variants_.at(variant) : edit.new_id());
    }
    Word parameter = 0;
    for (const Instruction instruction : function.code) {
      std::vector<Word> words(instruction.words().begin(), instruction.words().end());
      index_.for_each_id(instruction, [&](std::uint32_t at) {
        if (const auto found = copies.find(words[at]); found != copies.end()) words[at] = found->second;
      });
      if (instruction.op() == Op::Function) {
        words[4] = signature_of(instruction, variant);
      } else if (instruction.op() == Op::FunctionCall) {
        words[3] = callee_of(instruction);
      } else if (instruction.op() != Op::FunctionParameter) {
        if (const Id type = derived_type(instruction)) words[1] = type;
      } else if (const auto image = variant.images.find(parameter++); image != variant.images.end()) {
        words[1] = point_at(instruction[2], image->second);
      }
      edit.append(Section::functions).append(words);
    }
  }

  void copy_annotations(Id from, Id to) {
    Rewriter& edit = legalizer_.edit();
    if (const auto name = names_.find(from); name != names_.end())
      edit.append(Section::names).emit(Op::Name, to, name->second.words(2));
    index_.for_each_annotation(from, [&](const Annotation& annotation) {
      edit.append(Section::annotations)
          .emit(annotation.instruction.op(), to, annotation.instruction.words(2));
    });
  }

  Id pointer_to(Id image) { return legalizer_.edit().pointer_type(StorageClass::UniformConstant, image); }

  /// Notes what a pointer of the copy points at, and returns its type.
  Id point_at(Id pointer, Id image) { return pointer_to(images_[pointer] = image); }

  Id signature_of(Instruction function, const Variant& variant) {
    const Words declared = index_.definition(function[4]).words(2);
    std::vector<Word> types(declared.begin(), declared.end());
    for (const auto& [number, image] : variant.images) types[1 + number] = pointer_to(image);
    return legalizer_.edit().type(Op::TypeFunction, types);
  }

  /// The new type of a result that comes from a changed parameter, or else 0.
  Id derived_type(Instruction instruction) {
    const Op op = instruction.op();
    if (op != Op::Load && op != Op::CopyObject && op != Op::AccessChain && op != Op::InBoundsAccessChain)
      return 0;
    const auto source = images_.find(instruction[3]);
    if (source == images_.end()) return 0;
    Id image = source->second;
    if (op != Op::Load) {
      for (Word at = 4; at < instruction.size(); ++at) image = index_.part_type(image, 0);
    }
    if (index_.pointee_of(instruction[2]) != 0) return point_at(instruction[2], image);
    return images_[instruction[2]] = image;
  }

  /// An original that nothing calls any more may well be invalid without its formats.
  void remove_replaced_functions() {
    for (const auto& [call, callee] : new_callees_) legalizer_.edit().set_word(call, 3, callee);
    for (const Function& function : index_.functions()) {
      if (variants_.contains({function.id, {}})) continue;
      for (const Instruction instruction : function.code) legalizer_.edit().remove(instruction);
    }
  }

  Legalizer& legalizer_;
  const Index& index_;
  std::map<Variant, Id> variants_;
  std::vector<Variant> pending_;
  std::vector<std::pair<Instruction, Id>> new_callees_;
  std::unordered_map<Id, Instruction> names_;
  /// In the function being copied, the image or array type behind each value that has a new one.
  std::unordered_map<Id, Id> images_;
  /// Nested calls can multiply the variants.
  std::size_t words_left_ = 1 << 22;
};

}  // namespace

void specialize_image_arguments(Legalizer& legalizer) {
  for (const Instruction type : legalizer.module[Section::globals]) {
    if (type.op() == Op::TypeImage && type.as<ImageFormat>(8) != ImageFormat::Unknown)
      return ImageSpecializer(legalizer).run();
  }
}

}  // namespace kiln::passes
