// Shaders written in C++.
//
//     using namespace kiln::sl;
//     auto m = kiln::fragment(target);
//     auto uv = m.input<vec2>("uv", 0);
//     auto colour = m.output<vec4>("colour", 0);
//     m.main([&] { colour = m.make<vec4>(uv, 0.5f * length(uv), 1.0f); });
//     kiln::Result<kiln::Shader> shader = m.finish();
//
// Each lambda runs once, at once, and what it does with values becomes the shader's code. Misuse is a compile
// error, or an error that finish() returns; after the first, the rest does nothing. A builder serves one
// thread at a time.
//
// The files in kiln/sl are this header's parts: read them, but include this one. They may move in any
// release, and the names in a `detail` namespace may change.
#pragma once

#include <string_view>

#include <kiln/sl/builder_base.hpp>
#include <kiln/sl/cooperation.hpp>
#include <kiln/sl/functions.hpp>

namespace kiln::sl {

/// What vertex and fragment shaders share.
class GraphicsBuilder : public Builder {
 public:
  template <class T>
  Ref<T> input(std::string_view name, uint location, Varying varying = {}) const {
    return MadePlace{emitter().input(entry(), name, type<T>(), location, varying)};
  }
  template <class T>
  Ref<T> output(std::string_view name, uint location, Varying varying = {}) const {
    return MadePlace{emitter().output(entry(), name, type<T>(), location, varying)};
  }

  [[nodiscard]] Ref<int> view_index() const { return built_in(BuiltIn::view_index); }
  template <uint Count>
  [[nodiscard]] Ref<Array<float, Count>> clip_distance() const {
    return built_in(BuiltIn::clip_distance, Count);
  }
  template <uint Count>
  [[nodiscard]] Ref<Array<float, Count>> cull_distance() const {
    return built_in(BuiltIn::cull_distance, Count);
  }

 protected:
  using Builder::Builder;
};

class VertexBuilder : public GraphicsBuilder {
 public:
  VertexBuilder(const Target& target, emit::Options options)
      : GraphicsBuilder(Stage::vertex, target, options) {}
  explicit VertexBuilder(const Builder& sibling) : GraphicsBuilder(Stage::vertex, sibling) {}

  [[nodiscard]] Ref<int> vertex_index() const { return built_in(BuiltIn::vertex_index); }
  [[nodiscard]] Ref<int> instance_index() const { return built_in(BuiltIn::instance_index); }
  [[nodiscard]] Ref<int> base_vertex() const { return built_in(BuiltIn::base_vertex); }
  [[nodiscard]] Ref<int> base_instance() const { return built_in(BuiltIn::base_instance); }
  [[nodiscard]] Ref<int> draw_index() const { return built_in(BuiltIn::draw_index); }
  [[nodiscard]] Ref<vec4> position() const { return built_in(BuiltIn::position); }
  [[nodiscard]] Ref<float> point_size() const { return built_in(BuiltIn::point_size); }

  /// Shaders that compute their position alike then get the very same one, as a depth prepass needs.
  void invariant_position() const { emitter().set_mode(entry(), emit::Mode::invariant_position); }
};

class FragmentBuilder : public GraphicsBuilder {
 public:
  FragmentBuilder(const Target& target, emit::Options options)
      : GraphicsBuilder(Stage::fragment, target, options) {}
  explicit FragmentBuilder(const Builder& sibling) : GraphicsBuilder(Stage::fragment, sibling) {}

  [[nodiscard]] Ref<vec4> frag_coord() const { return built_in(BuiltIn::frag_coord); }
  [[nodiscard]] Ref<bool> front_facing() const { return built_in(BuiltIn::front_facing); }
  [[nodiscard]] Ref<vec2> point_coord() const { return built_in(BuiltIn::point_coord); }
  [[nodiscard]] Ref<int> primitive_id() const { return built_in(BuiltIn::primitive_id); }
  [[nodiscard]] Ref<int> layer() const { return built_in(BuiltIn::layer); }
  [[nodiscard]] Ref<int> sample_id() const { return built_in(BuiltIn::sample_id); }
  [[nodiscard]] Ref<vec2> sample_position() const { return built_in(BuiltIn::sample_position); }
  [[nodiscard]] Ref<int> sample_mask_in() const { return built_in(BuiltIn::sample_mask_in); }
  [[nodiscard]] Ref<bool> helper_invocation() const { return built_in(BuiltIn::helper_invocation); }
  [[nodiscard]] Ref<float> frag_depth() const { return built_in(BuiltIn::frag_depth); }
  [[nodiscard]] Ref<int> sample_mask() const { return built_in(BuiltIn::sample_mask); }

  template <class Texel = float>
  InputAttachment<Texel> input_attachment(std::string_view name, uint index, Slot slot) const {
    return InputAttachment<Texel>(emitter().input_attachment(name, detail::scalar_of<Texel>(), index, slot));
  }

  /// Early fragment tests, or a promise about the depth that it writes.
  void set_mode(emit::Mode mode) const { emitter().set_mode(entry(), mode); }

  /// Ends the invocation, so nothing may follow it.
  void discard(Here here = Here::current()) const {
    emitter().discard();
    mark(here);
  }
  /// Drops the fragment, but runs on so that its neighbours' derivatives stay defined.
  void demote(Here here = Here::current()) const {
    emitter().demote();
    mark(here);
  }
};

class ComputeBuilder : public Builder {
 public:
  ComputeBuilder(const Target& target, emit::Options options) : Builder(Stage::compute, target, options) {}
  explicit ComputeBuilder(const Builder& sibling) : Builder(Stage::compute, sibling) {}

  /// Each is a number or a specialization constant.
  void workgroup_size(Arg<uint> x, Arg<uint> y = 1, Arg<uint> z = 1) const {
    emitter().set_workgroup_size(entry(), x.operand, y.operand, z.operand);
  }

  [[nodiscard]] Ref<uvec3> global_invocation_id() const { return built_in(BuiltIn::global_invocation_id); }
  [[nodiscard]] Ref<uvec3> local_invocation_id() const { return built_in(BuiltIn::local_invocation_id); }
  [[nodiscard]] Ref<uint> local_invocation_index() const { return built_in(BuiltIn::local_invocation_index); }
  [[nodiscard]] Ref<uvec3> workgroup_id() const { return built_in(BuiltIn::workgroup_id); }
  [[nodiscard]] Ref<uvec3> num_workgroups() const { return built_in(BuiltIn::num_workgroups); }
  [[nodiscard]] Ref<uint> subgroup_id() const { return built_in(BuiltIn::subgroup_id); }
  [[nodiscard]] Ref<uint> num_subgroups() const { return built_in(BuiltIn::num_subgroups); }

  /// Workgroup memory. Its contents start undefined.
  template <class T>
  Ref<T> shared(std::string_view name) const {
    return MadePlace{emitter().workgroup_variable(name, type<T>())};
  }
  /// An array whose length may be a specialization constant.
  template <class T>
  Ref<Array<T>> shared_array(std::string_view name, Value<uint> length) const {
    return MadePlace{emitter().workgroup_variable(name, emitter().array(type<T>(), length.handle()))};
  }

  /// Waits for the whole workgroup, and orders its accesses to the memory. All of it must get here.
  void barrier(Memory memory = Memory::workgroup, Here here = Here::current()) const {
    emitter().barrier(emit::Barrier::workgroup, memory);
    mark(here);
  }
};

}  // namespace kiln::sl

namespace kiln {

/// Each begins a module with one entry point.
[[nodiscard]] inline sl::VertexBuilder vertex(const Target& target = {}, emit::Options options = {}) {
  return {target, options};
}
[[nodiscard]] inline sl::FragmentBuilder fragment(const Target& target = {}, emit::Options options = {}) {
  return {target, options};
}
[[nodiscard]] inline sl::ComputeBuilder compute(const Target& target = {}, emit::Options options = {}) {
  return {target, options};
}

/// Each adds an entry point to another builder's module.
[[nodiscard]] inline sl::VertexBuilder vertex(const sl::Builder& sibling) {
  return sl::VertexBuilder(sibling);
}
[[nodiscard]] inline sl::FragmentBuilder fragment(const sl::Builder& sibling) {
  return sl::FragmentBuilder(sibling);
}
[[nodiscard]] inline sl::ComputeBuilder compute(const sl::Builder& sibling) {
  return sl::ComputeBuilder(sibling);
}

}  // namespace kiln
