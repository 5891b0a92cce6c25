#include "engine/ui/remote/messages.hpp"

#include <cmath>
#include <cstring>
#include <type_traits>

#include <kiln/utf8_path.hpp>

namespace kiln::remote {
namespace {

template <class T, class Message>
concept Is = std::is_same_v<std::remove_const_t<T>, Message>;

/// Those that are sent as they lie in memory: they have no padding, and any bits are a value.
template <class T>
concept Plain = (std::is_scalar_v<T> && !Is<T, bool>) || Is<T, ImDrawVert> || Is<T, Display> ||
                Is<T, std::array<float, 4>> || Is<T, std::chrono::steady_clock::time_point>;

/// The one list of each struct's fields, for writing and for reading.
template <class T>
void visit_fields(T& it, auto& visit) {
  if constexpr (Is<T, Modifiers>) visit(it.control, it.shift, it.alt);
  if constexpr (Is<T, Input>)
    visit(it.kind, it.modifiers, it.time, it.x, it.y, it.button, it.key, it.text, it.copies);
  if constexpr (Is<T, Introduction>) visit(it.program, it.device, it.work, it.refusal);
  if constexpr (Is<T, Texture>) visit(it.id, it.picture.width, it.picture.height, it.picture.pixels);
  if constexpr (Is<T, ui::Drawing::Batch>)
    visit(it.texture, it.clip, it.first_index, it.index_count, it.first_vertex);
  if constexpr (Is<T, Frame>) visit(it.drawing.vertices, it.drawing.indices, it.drawing.batches, it.cursor);
  if constexpr (Is<T, Handled>) visit(it.inputs);
  if constexpr (Is<T, Copy>) visit(it.text);
  if constexpr (Is<T, OpenInEditor>) visit(it.file, it.line);
  if constexpr (Is<T, UnsavedEdit>) visit(it.file, it.text, it.base);
  if constexpr (Is<T, Unsaved>) visit(it.edits);
}

template <class T>
concept List = requires(T list) { list.resize(0); };

struct MessageWriter {
  void operator()(const auto&... fields) { (write(fields), ...); }

  template <class T>
  void write(const T& value) {
    if constexpr (Plain<T> || Is<T, bool>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else if constexpr (Is<T, std::filesystem::path>) {
      write(to_utf8(value));
    } else if constexpr (List<T>) {
      write(static_cast<std::uint32_t>(value.size()));
      if constexpr (Plain<typename T::value_type>) {
        bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
      } else {
        for (const auto& item : value) write(item);
      }
    } else {
      visit_fields(value, *this);
    }
  }

  std::string bytes;
};

struct MessageReader {
  void operator()(auto&... fields) { (read(fields), ...); }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

  template <class T>
  void read(T& value) {
    if constexpr (Plain<T>) {
      copy_to(&value, sizeof(T));
    } else if constexpr (Is<T, bool>) {
      value = next<std::uint8_t>() != 0;
    } else if constexpr (Is<T, std::filesystem::path>) {
      value = utf8_path(next<std::string>());
    } else if constexpr (List<T>) {
      read_list(value);
    } else {
      visit_fields(value, *this);
    }
  }

  /// It takes no memory for items that are not there.
  template <class T>
  void read_list(T& list) {
    using Item = T::value_type;
    const auto count = next<std::uint32_t>();
    if constexpr (Plain<Item>) {
      failed |= count > rest.size() / sizeof(Item);
      list.resize(failed ? 0 : count);
      copy_to(list.data(), list.size() * sizeof(Item));
    } else {
      while (!failed && list.size() < count) read(list.emplace_back());
    }
  }

  void copy_to(void* place, std::size_t size) {
    failed |= size > rest.size();
    if (failed || size == 0) return;
    std::memcpy(place, rest.data(), size);
    rest.remove_prefix(size);
  }

  std::string_view rest;
  bool failed = false;
};

bool is_sound(const auto& /*message*/) { return true; }

bool is_sound(const Display& display) {
  const auto is_within = [](float value, float least, float most) { return value >= least && value <= most; };
  return is_within(display.width, 0, 1e5F) && is_within(display.height, 0, 1e5F) &&
         is_within(display.framebuffer_scale, 0.1F, 16);
}

bool is_sound(const Input& input) {
  return std::isfinite(input.x) && std::isfinite(input.y) && input.button < ImGuiMouseButton_COUNT &&
         (input.key <= Key::escape || input.key == Key::slash ||
          (input.key >= Key::a && input.key <= Key::z));
}

bool is_sound(const Texture& texture) {
  const Picture& picture = texture.picture;
  return !picture.pixels.empty() && picture.pixels.size() % 4 == 0 &&
         picture.pixels.size() / 4 == std::uint64_t{picture.width} * picture.height;
}

bool is_sound(const Frame& frame) {
  return frame.cursor >= ImGuiMouseCursor_None && frame.cursor < ImGuiMouseCursor_COUNT &&
         frame.drawing.is_sound();
}

std::string encode_variant(const auto& message) {
  MessageWriter writer;
  writer(static_cast<std::uint8_t>(message.index()));
  std::visit(writer, message);
  return std::move(writer.bytes);
}

template <class Variant, std::size_t Index = 0>
std::optional<Variant> decode_variant(std::string_view bytes) {
  if constexpr (Index == std::variant_size_v<Variant>) {
    return std::nullopt;
  } else {
    if (!bytes.starts_with(static_cast<char>(Index))) return decode_variant<Variant, Index + 1>(bytes);
    MessageReader reader{bytes.substr(1)};
    auto message = reader.next<std::variant_alternative_t<Index, Variant>>();
    if (reader.failed || !reader.rest.empty() || !is_sound(message)) return std::nullopt;
    return message;
  }
}

}  // namespace

std::string encode(const ToInspector& message) { return encode_variant(message); }
std::string encode(const ToWindow& message) { return encode_variant(message); }

std::optional<ToInspector> decode_for_inspector(std::string_view bytes) {
  return decode_variant<ToInspector>(bytes);
}

std::optional<ToWindow> decode_for_window(std::string_view bytes) { return decode_variant<ToWindow>(bytes); }

}  // namespace kiln::remote
