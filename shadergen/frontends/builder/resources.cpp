// Blocks, images and samplers, and the bindings that they take.
#include <algorithm>

#include "shadergen/frontends/builder/codegen.hpp"
#include "shadergen/spirv/image_formats.hpp"

namespace kiln::emit {
namespace {

using spirv::ImageFormat;

void claim_binding(Codegen& c, std::string_view name, DescriptorType kind, Slot slot) {
  for (const BindingRecord& other : c.bindings) {
    if (other.slot.set != slot.set || other.slot.binding != slot.binding) continue;
    if (other.slot.aliased && slot.aliased && other.kind == kind) continue;
    refuse(codes::builder_binding_clash,
           "'{}' and '{}' are both at set {}, binding {}; to share it, both must be aliased and of one kind",
           other.name, name, slot.set, slot.binding);
  }
  c.bindings.push_back({slot, kind, std::string(name)});
}

void decorate_slot(Codegen& c, Id variable, Slot slot, bool storage) {
  c.declare.decorate(variable, Decoration::DescriptorSet, slot.set);
  c.declare.decorate(variable, Decoration::Binding, slot.binding);
  if (storage && slot.aliased) c.declare.decorate(variable, Decoration::Aliased);
}

void for_each_qualifier(Slot slot, const auto& decorate) {
  if (slot.access == Access::read_only) decorate(Decoration::NonWritable);
  if (slot.access == Access::write_only) decorate(Decoration::NonReadable);
  if (slot.coherent) decorate(Decoration::Coherent);
}

Id descriptor_array(Codegen& c, Id element, Count count) {
  if (!count.is_array) return element;
  if (count.length != 0) return c.declare.intern(Spv::TypeArray, 0, {element, c.declare.u32(count.length)});
  return c.declare.intern(Spv::TypeRuntimeArray, 0, {element});
}

Block add_block(Codegen& c, std::string_view name, BlockRecord block, StorageClass storage, Layout layout) {
  check_limit(++c.global_count, max_variables, "global variables");
  block.is_uniform = storage == StorageClass::Uniform && block.kind == DescriptorType::uniform_buffer;
  if (storage != StorageClass::PushConstant) claim_binding(c, name, block.kind, block.slot);
  block.rule = rule_for(layout, block.is_uniform);
  block.struct_id = c.module.new_id();
  block.struct_pointer = c.module.new_id();
  block.root = c.add_root(
      {.id = c.module.new_id(),
       .storage = storage,
       .access = block.kind == DescriptorType::storage_buffer ? block.slot.access : Access::read_only,
       .block = static_cast<std::uint32_t>(c.blocks.size() + 1),
       .name = std::string(name)});
  return {c.owner, c.blocks.add(std::move(block))};
}

void check_block_member(const Codegen& c, const BlockRecord& block, const Field& field) {
  const std::string& block_name = c.roots[block.root].name;
  check_name(field.name);
  check_limit(block.members.size() + 1, max_parts, "members in a block");
  if (!field.name.empty() && std::ranges::find(block.member_names, field.name) != block.member_names.end()) {
    refuse(codes::builder_declaration, "'{}' has a member '{}' already", block_name, field.name);
  }
  if (!block.members.empty()) {
    const Type last = c.layouts[block.members.back().layout].type;
    if (last.composite != 0 && c.types[last].unsized) {
      refuse(codes::builder_declaration, "'{}' cannot follow the runtime array that ends '{}'", field.name,
             block_name);
    }
  }
  c.check_known(field.type);
  if (field.type.composite == 0) return;
  const Composite& composite = c.types[field.type];
  if (block.kind != DescriptorType::storage_buffer || !composite.is_array()) c.check_sized(field.type);
  if (composite.specialized) {
    refuse(codes::builder_type, "'{}' has no layout, as its length is a specialization constant", field.name);
  }
}

ImageFormat format_of(const Codegen& c, const DescriptorRecord& descriptor) {
  const std::string& name = descriptor.image.format;
  if (name.empty()) return ImageFormat::Unknown;
  // The builder has no 64-bit texels, whose formats come last.
  const auto names = std::span(spirv::image_format_qualifiers).first(spirv::word(ImageFormat::R64ui));
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    refuse(codes::builder_declaration, "'{}' is no image format; they are spelt as in GLSL, such as rgba16f",
           name);
  }
  const Scalar texel = name.ends_with("ui") ? Scalar::u32 : name.ends_with('i') ? Scalar::i32 : Scalar::f32;
  if (texel != descriptor.texel) {
    refuse(codes::builder_type, "format {} does not suit texels of {}", name, c.name({descriptor.texel}));
  }
  return static_cast<ImageFormat>(found - names.begin());
}

/// Why Vulkan has no such image, or null.
const char* image_fault(DescriptorType kind, const ImageType& image) {
  using enum DescriptorType;
  using enum ImageDimension;
  const ImageDimension dimension = image.dimension;
  if (kind > storage_texel_buffer && kind != input_attachment) return "it is neither an image nor a sampler";
  if (dimension > subpass) return "its dimension is unknown";
  if ((dimension == buffer) != (kind == uniform_texel_buffer || kind == storage_texel_buffer)) {
    return "the buffer dimension goes with texel buffers";
  }
  if ((dimension == subpass) != (kind == input_attachment))
    return "the subpass dimension goes with input attachments";
  const bool layerless = dimension == d3 || dimension == buffer || dimension == subpass;
  if (image.arrayed && layerless) return "only 1D, 2D and cube images have layers";
  if (image.multisampled && dimension != d2) return "only 2D images are multisampled";
  if (image.depth &&
      (layerless || image.multisampled || is_storage_image(kind) || image.texel != BaseType::floating)) {
    return "depths are compared only in 1D, 2D and cube textures of floats";
  }
  if (!image.format.empty() && !is_storage_image(kind)) return "only a storage image has a format";
  return nullptr;
}

void declare_image_type(Codegen& c, std::string_view name, DescriptorRecord& descriptor) {
  using spirv::Dim;
  using spirv::word;
  const ImageType& image = descriptor.image;
  if (const char* fault = image_fault(descriptor.kind, image)) {
    refuse(codes::builder_declaration, "'{}' cannot be declared: {}", name, fault);
  }
  descriptor.texel = image.texel == BaseType::floating           ? Scalar::f32
                     : image.texel == BaseType::signed_integer   ? Scalar::i32
                     : image.texel == BaseType::unsigned_integer ? Scalar::u32
                                                                 : Scalar::none;
  if (descriptor.texel == Scalar::none)
    refuse(codes::builder_type, "the texels of '{}' must be float, int or uint", name);

  constexpr Dim dimensions[] = {Dim::Dim1D, Dim::Dim2D, Dim::Dim3D, Dim::Cube, Dim::Buffer, Dim::SubpassData};
  const bool unsampled =
      is_storage_image(descriptor.kind) || descriptor.kind == DescriptorType::input_attachment;
  descriptor.image_type = c.declare.intern(
      Spv::TypeImage, 0,
      {c.declare.type({descriptor.texel}), word(dimensions[word(image.dimension)]), word(image.depth),
       word(image.arrayed), word(image.multisampled), unsampled ? 2U : 1U, word(format_of(c, descriptor))});
  descriptor.handle_type = descriptor.kind == DescriptorType::combined_image_sampler
                               ? c.declare.intern(Spv::TypeSampledImage, 0, {descriptor.image_type})
                               : descriptor.image_type;
}

PlaceRecord add_descriptor(Codegen& c, std::string_view name, DescriptorRecord descriptor, Slot slot) {
  if (descriptor.kind == DescriptorType::sampler) {
    descriptor.handle_type = c.declare.intern(Spv::TypeSampler, 0, {});
  } else {
    declare_image_type(c, name, descriptor);
  }
  claim_binding(c, name, descriptor.kind, slot);
  const bool storage = is_storage_image(descriptor.kind);
  const bool arrayed = descriptor.count.is_array;
  const Id type = descriptor_array(c, descriptor.handle_type, descriptor.count);
  const std::uint32_t root = c.add_global({.storage = StorageClass::UniformConstant,
                                           .access = storage ? slot.access : Access::read_only,
                                           .descriptor = c.descriptors.add(std::move(descriptor)),
                                           .name = std::string(name)},
                                          type);
  const Id variable = c.roots[root].id;
  decorate_slot(c, variable, slot, storage);
  if (storage)
    for_each_qualifier(slot, [&](Decoration qualifier) { c.declare.decorate(variable, qualifier); });
  return {.root = root, .needs_descriptor_index = arrayed};
}

}  // namespace

void Codegen::declare_blocks() {
  for (const BlockRecord& block : blocks) {
    // Nothing can refer to a block without members.
    if (block.members.empty()) continue;
    const Root& root = roots[block.root];
    const bool storage = block.kind == DescriptorType::storage_buffer;
    declare.declare_struct(block.struct_id, block.members);
    declare.decorate(block.struct_id, storage && root.storage == StorageClass::Uniform
                                          ? Decoration::BufferBlock
                                          : Decoration::Block);
    declare.name(block.struct_id, root.name);
    for (std::size_t i = 0; i < block.members.size(); ++i) {
      declare.name_member(block.struct_id, i, block.member_names[i]);
      if (!storage) continue;
      for_each_qualifier(
          block.slot, [&](Decoration qualifier) { declare.decorate_member(block.struct_id, i, qualifier); });
    }
    module[Section::globals].emit(Spv::TypePointer, block.struct_pointer, root.storage, block.struct_id);
    const Id pointer =
        block.count.is_array
            ? declare.pointer(root.storage, descriptor_array(*this, block.struct_id, block.count))
            : block.struct_pointer;
    module[Section::globals].emit(Spv::Variable, pointer, root.id, root.storage);
    declare.name(root.id, root.name);
    if (root.storage != StorageClass::PushConstant) decorate_slot(*this, root.id, block.slot, storage);
  }
}

Block Emitter::uniform_block(std::string_view name, Slot slot, Layout layout, Count count) {
  return codegen_->run([&](Codegen& c) {
    return add_block(c, name, {.slot = slot, .count = count}, StorageClass::Uniform, layout);
  });
}

Block Emitter::storage_block(std::string_view name, Slot slot, Layout layout, Count count) {
  return codegen_->run([&](Codegen& c) {
    // Before 1.3 the StorageBuffer class needs an extension, and BufferBlock needs none.
    const StorageClass storage =
        c.module.version < Version{1, 3} ? StorageClass::Uniform : StorageClass::StorageBuffer;
    return add_block(c, name, {.kind = DescriptorType::storage_buffer, .slot = slot, .count = count}, storage,
                     layout);
  });
}

Block Emitter::push_constants(std::string_view name, Layout layout) {
  return codegen_->run([&](Codegen& c) {
    for (const BlockRecord& block : c.blocks) {
      const Root& root = c.roots[block.root];
      if (root.storage != StorageClass::PushConstant || root.name != name) continue;
      if (block.rule != rule_for(layout, false)) {
        refuse(codes::builder_declaration, "push constants '{}' have another layout already", name);
      }
      return Block{this, root.block};
    }
    return add_block(c, name, {}, StorageClass::PushConstant, layout);
  });
}

Place Emitter::member(Block block, const Field& field) {
  return codegen_->run([&](Codegen& c) {
    BlockRecord& record = c.look_up(c.blocks, block);
    check_block_member(c, record, field);
    const MemberPlacement previous = record.members.empty() ? MemberPlacement{} : record.members.back();
    const MemberPlacement placed = c.layouts.place(field, previous, record.rule);
    check_member(c.layouts, field, placed, previous, record.rule, record.is_uniform, c.target);
    record.members.push_back(placed);
    record.member_names.emplace_back(field.name);
    return c.publish(PlaceRecord{.type = field.type,
                                 .layout = placed.layout,
                                 .root = record.root,
                                 .index = c.declare.u32(record.members.size() - 1),
                                 .needs_descriptor_index = record.count.is_array});
  });
}

Place Emitter::descriptor(std::string_view name, DescriptorType type, const ImageType& image, Slot slot,
                          Count count) {
  return codegen_->run([&](Codegen& c) {
    if (type == DescriptorType::input_attachment) {
      refuse(codes::builder_declaration, "'{}' needs an attachment index: declare it with input_attachment()",
             name);
    }
    return c.publish(add_descriptor(c, name, {.kind = type, .image = image, .count = count}, slot));
  });
}

Place Emitter::input_attachment(std::string_view name, Scalar texel, std::uint32_t index, Slot slot) {
  return codegen_->run([&](Codegen& c) {
    const ImageType image{.dimension = ImageDimension::subpass,
                          .texel = texel == Scalar::f32   ? BaseType::floating
                                   : texel == Scalar::i32 ? BaseType::signed_integer
                                   : texel == Scalar::u32 ? BaseType::unsigned_integer
                                                          : BaseType::boolean};
    const PlaceRecord place =
        add_descriptor(c, name, {.kind = DescriptorType::input_attachment, .image = image}, slot);
    c.declare.decorate(c.roots[place.root].id, Decoration::InputAttachmentIndex, index);
    return c.publish(place);
  });
}

}  // namespace kiln::emit
