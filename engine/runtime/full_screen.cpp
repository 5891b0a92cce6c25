// Written without the builder, which a runtime that loads only packs does not link.
#include "engine/runtime/full_screen.hpp"

#include <bit>
#include <map>

#include "shadergen/spirv/module.hpp"

namespace kiln::runtime {
namespace {

/// SPIR-V 1.0, which every target takes.
class FullScreenModule {
 public:
  using Id = spirv::Id;
  using Op = spirv::Op;
  using Section = spirv::Section;

  explicit FullScreenModule(bool is_opengl) {
    const Id nothing = type(Op::TypeVoid);
    const Id signature = type(Op::TypeFunction, nothing);
    const Id integer = type(Op::TypeInt, 32, 1);
    floats_[1] = type(Op::TypeFloat, 32);
    for (std::uint32_t rows = 2; rows <= 4; ++rows) floats_[rows] = type(Op::TypeVector, floats_[1], rows);
    const Id one = constant(integer, 1);
    const Id two = constant(integer, 2);
    const Id zero_float = constant(floats_[1], 0);
    const Id one_float = constant(floats_[1], std::bit_cast<spirv::Word>(1.0F));

    main_ = value(Op::Function, nothing, 0, signature);
    module_[Section::functions].emit(Op::Label, module_.new_id());
    const Id vertex_index = variable(integer, spirv::StorageClass::Input);
    decorate(vertex_index, spirv::Decoration::BuiltIn, spirv::BuiltIn::VertexIndex);
    const Id index = value(Op::Load, integer, vertex_index);
    const Id doubled = value(Op::ShiftLeftLogical, integer, index, one);
    const Id u = value(Op::ConvertSToF, floats_[1], value(Op::BitwiseAnd, integer, doubled, two));
    const Id v = value(Op::ConvertSToF, floats_[1], value(Op::BitwiseAnd, integer, index, two));
    components_ = {u, v, zero_float, one_float};

    const auto to_clip = [&](Id t) {
      return value(Op::FSub, floats_[1], value(Op::FAdd, floats_[1], t, t), one_float);
    };
    std::array corner{to_clip(u), to_clip(v), zero_float, one_float};
    if (is_opengl) {
      const std::array white{one_float, one_float, one_float, one_float};
      named_ = {{"v_position", corner},
                {"v_normal", {zero_float, zero_float, one_float, zero_float}},
                {"v_color", white},
                {"gl_Color", white}};
      // The depth that OpenGL gives a z of 0.
      corner[2] = constant(floats_[1], std::bit_cast<spirv::Word>(0.5F));
    }
    decorate(output(corner), spirv::Decoration::BuiltIn, spirv::BuiltIn::Position);
  }

  void feed(const InterfaceVariable& input) {
    const auto named = named_.find(input.name);
    const Id written =
        output(std::span(named != named_.end() ? named->second : components_).first(input.type.rows));
    decorate(written, spirv::Decoration::Location, *input.location);
    if (input.component != 0) decorate(written, spirv::Decoration::Component, input.component);
  }

  std::vector<spirv::Word> finish() {
    module_[Section::capabilities].emit(Op::Capability, spirv::Capability::Shader);
    module_[Section::memory_model].emit(Op::MemoryModel, spirv::AddressingModel::Logical,
                                        spirv::MemoryModel::GLSL450);
    module_[Section::entry_points].emit(Op::EntryPoint, spirv::ExecutionModel::Vertex, main_,
                                        std::string_view("main"), spirv::Words(interface_));
    module_[Section::functions].emit(Op::Return);
    module_[Section::functions].emit(Op::FunctionEnd);
    return module_.words();
  }

 private:
  Id type(Op op, auto... operands) {
    module_[Section::globals].emit(op, module_.bound, operands...);
    return module_.new_id();
  }
  Id constant(Id of_type, spirv::Word bits) {
    module_[Section::globals].emit(Op::Constant, of_type, module_.bound, bits);
    return module_.new_id();
  }
  Id variable(Id of_type, spirv::StorageClass storage) {
    const Id pointer = type(Op::TypePointer, storage, of_type);
    module_[Section::globals].emit(Op::Variable, pointer, module_.bound, storage);
    return interface_.emplace_back(module_.new_id());
  }
  Id value(Op op, Id of_type, auto... operands) {
    module_[Section::functions].emit(op, of_type, module_.bound, operands...);
    return module_.new_id();
  }
  void decorate(Id target, spirv::Decoration decoration, auto parameter) {
    module_[Section::annotations].emit(Op::Decorate, target, decoration, parameter);
  }
  Id output(spirv::Words parts) {
    const Id of_type = floats_[parts.size()];
    const Id place = variable(of_type, spirv::StorageClass::Output);
    const Id whole = parts.size() == 1 ? parts[0] : value(Op::CompositeConstruct, of_type, parts);
    module_[Section::functions].emit(Op::Store, place, whole);
    return place;
  }

  spirv::Module module_;
  Id main_ = 0;
  /// By the number of components.
  std::array<Id, 5> floats_{};
  std::array<Id, 4> components_{};
  /// What glslViewer's quad gives the varyings of these names.
  std::map<std::string_view, std::array<Id, 4>> named_;
  std::vector<Id> interface_;
};

}  // namespace

Shader full_screen_vertex_shader(const Reflection& fragment, bool is_opengl) {
  Reflection reflection{
      .entry_point = "main",
      .stage = Stage::vertex,
      .inputs = {
          {.name = "gl_VertexIndex", .type = {"int", BaseType::signed_integer}, .built_in = "VertexIndex"}}};
  FullScreenModule module(is_opengl);
  for (const InterfaceVariable& input : fragment.inputs) {
    const DataType& type = input.type;
    if (!input.location || type.base != BaseType::floating || type.bits != 32 || type.columns != 1 ||
        type.rows < 1 || type.rows > 4 || !input.array_lengths.empty())
      continue;
    module.feed(input);
    reflection.outputs.push_back(input);
  }
  reflection.outputs.push_back(
      {.name = "gl_Position", .type = {.name = "vec4", .rows = 4}, .built_in = "Position"});
  return {.words = module.finish(), .reflection = std::move(reflection)};
}

}  // namespace kiln::runtime
