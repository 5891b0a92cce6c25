#include <algorithm>
#include <cstring>
#include <limits>

#include <glm/gtc/type_ptr.hpp>

#include "engine/media/gltf.hpp"

namespace kiln::media::gltf {
namespace {

template <class T>
double decode_component(const unsigned char* bytes, bool normalized) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return normalized ? std::max(-1.0, static_cast<double>(value) / std::numeric_limits<T>::max()) : value;
}

template <class T>
Elements::Numbers packed(std::size_t components, bool normalized) {
  return {nullptr, components * sizeof(T), sizeof(T), normalized, decode_component<T>};
}

/// Tightly packed, and still without bytes.
std::optional<Elements::Numbers> numbers_of_type(int type, std::size_t components, bool normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return packed<std::int8_t>(components, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return packed<std::uint8_t>(components, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return packed<std::int16_t>(components, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return packed<std::uint16_t>(components, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return packed<std::uint32_t>(components, normalized);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return packed<float>(components, false);
    default:
      return std::nullopt;
  }
}

/// `elements.sparse_values` has its type already.
Result<void> add_sparse(const tinygltf::Model& file, const tinygltf::Accessor& accessor,
                        const std::string& name, Elements& elements) {
  const auto& sparse = accessor.sparse;
  const std::optional<Elements::Numbers> indices = numbers_of_type(sparse.indices.componentType, 1, false);
  const auto count = static_cast<std::size_t>(sparse.count);
  if (!indices || count > elements.count)
    return bad_model(name + " has a wrong type or count of sparse indices");
  elements.sparse_count = count;
  elements.sparse_indices = *indices;
  KILN_TRY(elements.sparse_indices.bytes,
           bytes_in_view(file, sparse.indices.bufferView, sparse.indices.byteOffset, count * indices->stride,
                         name));
  KILN_TRY(elements.sparse_values.bytes,
           bytes_in_view(file, sparse.values.bufferView, sparse.values.byteOffset,
                         count * elements.sparse_values.stride, name));
  double previous = -1;
  for (std::size_t at = 0; at < count; ++at) {
    const double index = elements.sparse_indices.at(at);
    if (index <= std::exchange(previous, index) || index >= static_cast<double>(elements.count))
      return bad_model(fmt::format("the sparse indices of {} must rise, and stay below its count", name));
  }
  return {};
}

Result<Elements> check_accessor(const tinygltf::Model& file, int index) {
  KILN_TRY(const auto* accessor, item_at(file.accessors, index, "accessor"));
  const std::string name = fmt::format("accessor {}", index);
  KILN_CHECK(check_mesh_size(0, accessor->count));
  const auto components = static_cast<std::size_t>(tinygltf::GetNumComponentsInType(accessor->type));
  const auto numbers = numbers_of_type(accessor->componentType, components, accessor->normalized);
  if (!numbers || (components > 4 && accessor->type != TINYGLTF_TYPE_MAT4))
    return bad_model(name + " has a type that no vertex can have");

  Elements elements{
      .count = accessor->count, .components = components, .dense = *numbers, .sparse_values = *numbers};
  if (accessor->bufferView >= 0) {
    KILN_TRY(const auto* view, item_at(file.bufferViews, accessor->bufferView, "buffer view"));
    const int stride = accessor->ByteStride(*view);
    if (stride <= 0) return bad_model(name + " has a stride that no vertex can have");
    elements.dense.stride = static_cast<std::size_t>(stride);
    const std::size_t length =
        elements.count == 0 ? 0 : (elements.count - 1) * elements.dense.stride + numbers->stride;
    KILN_TRY(elements.dense.bytes,
             bytes_in_view(file, accessor->bufferView, accessor->byteOffset, length, name));
  }
  if (accessor->sparse.isSparse) KILN_CHECK(add_sparse(file, *accessor, name, elements));
  return elements;
}

}  // namespace

Result<const unsigned char*> bytes_in_view(const tinygltf::Model& file, int view, std::size_t offset,
                                           std::size_t length, std::string_view user) {
  KILN_TRY(const auto* found, item_at(file.bufferViews, view, "buffer view"));
  KILN_TRY(const auto* buffer, item_at(file.buffers, found->buffer, "buffer"));
  const std::size_t available = buffer->data.size();
  if (std::max({found->byteOffset, offset, length}) > available ||
      found->byteOffset + offset + length > available)
    return bad_model(fmt::format("{} runs past the end of its buffer", user));
  return buffer->data.data() + found->byteOffset + offset;
}

void Elements::read(std::size_t index, std::span<double> out) const {
  const auto wanted = static_cast<double>(index);
  std::size_t low = 0;
  for (std::size_t high = sparse_count; low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    if (sparse_indices.at(middle) < wanted) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const bool is_replaced = low < sparse_count && sparse_indices.at(low) == wanted;
  for (std::size_t at = 0; at < std::min(components, out.size()); ++at)
    out[at] = is_replaced ? sparse_values.at(low, at) : dense.at(index, at);
}

glm::dvec4 Elements::operator[](std::size_t index) const {
  glm::dvec4 element(0, 0, 0, 1);
  read(index, {glm::value_ptr(element), 4});
  return element;
}

glm::dmat4 Elements::matrix(std::size_t index) const {
  glm::dmat4 element(1);
  read(index, {glm::value_ptr(element), 16});
  return element;
}

Result<Elements> Accessors::at(int index) {
  if (const auto known = checked_.find(index); known != checked_.end()) return known->second;
  KILN_TRY(const Elements elements, check_accessor(file_, index));
  return checked_[index] = elements;
}

Result<Elements> Accessors::attribute(const std::map<std::string, int>& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? Elements{} : at(found->second);
}

}  // namespace kiln::media::gltf
