// The glTF file itself: its container, its extensions, and the files and images that it names.
#include "engine/media/gltf.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/text.hpp"

namespace kiln::media {
namespace gltf {
namespace {

constexpr std::array<std::string_view, 6> supported_extensions{
    "EXT_mesh_gpu_instancing", "KHR_materials_emissive_strength",
    "KHR_materials_unlit",     "KHR_mesh_quantization",
    "KHR_node_visibility",     "KHR_texture_transform"};

/// Extensions that start so change how a surface looks, and leave its triangles alone.
constexpr std::array<std::string_view, 5> shading_extensions{"KHR_materials_", "KHR_texture_", "EXT_texture_",
                                                             "KHR_lights_", "KHR_techniques_"};

constexpr std::size_t glb_version_offset = 4;
constexpr std::size_t glb_length_offset = 8;
constexpr std::size_t glb_json_length_offset = 12;
constexpr std::size_t glb_json_offset = 20;

tl::unexpected<Diagnostics> refuse_first_version() {
  return fail(codes::mesh_unsupported, "it is glTF 1.0, and Kiln reads glTF 2.0");
}

bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

/// All of a .gltf file, or the first chunk of a .glb.
Result<std::string_view> json_of(std::string_view bytes) {
  if (!is_glb(bytes)) return bytes;
  if (bytes.size() >= glb_json_offset && word_at(bytes, glb_version_offset) == 1)
    return refuse_first_version();
  if (bytes.size() < glb_json_offset || word_at(bytes, glb_length_offset) > bytes.size())
    return bad_model("the glTF file is cut short");
  // tinygltf's own check of the second chunk's length leaves out that chunk's header.
  const std::size_t second = glb_json_offset + std::size_t{word_at(bytes, glb_json_length_offset)};
  const std::size_t length = word_at(bytes, glb_length_offset);
  if (second > length ||
      (second < length && (second + 8 > length || second + 8 + word_at(bytes, second) > bytes.size())))
    return bad_model("a chunk runs past the end of the glTF file");
  return bytes.substr(glb_json_offset, second - glb_json_offset);
}

/// tinygltf decodes a URI as a web form's field, in which '+' is a space. So each becomes "%2B".
std::string with_pluses_escaped(std::string_view json) {
  constexpr std::string_view key = "\"uri\"";
  std::string escaped;
  for (std::size_t found = json.find(key); found != std::string_view::npos; found = json.find(key)) {
    const std::size_t start = std::min(json.find_first_not_of(" \t\r\n:", found + key.size()), json.size());
    escaped += json.substr(0, start);
    json.remove_prefix(start);
    if (!json.starts_with('"') || json.starts_with("\"data:")) continue;
    std::string_view uri = json.substr(0, json.find('"', 1));
    json.remove_prefix(uri.size());
    while (!uri.empty()) {
      const bool is_spelt_out = uri.starts_with("\\u002B") || uri.starts_with("\\u002b");
      escaped += is_spelt_out || uri.starts_with('+') ? "%2B" : uri.substr(0, 1);
      uri.remove_prefix(is_spelt_out ? 6 : 1);
    }
  }
  return escaped += json;
}

void replace_json(std::string& bytes, std::size_t old_size, std::string json) {
  if (!is_glb(bytes)) {
    bytes = std::move(json);
    return;
  }
  json.append((4 - json.size() % 4) % 4, ' ');
  const std::array lengths{
      static_cast<std::uint32_t>(word_at(bytes, glb_length_offset) + json.size() - old_size),
      static_cast<std::uint32_t>(json.size())};
  bytes.replace(glb_json_offset, old_size, json);
  std::memcpy(&bytes[glb_length_offset], lengths.data(), sizeof lengths);
}

/// What tinygltf's callbacks read and keep.
struct NamedFiles {
  const FileReader& read;
  std::string last_read;
  /// Why each file that could not be read could not, in order.
  std::deque<Diagnostics> failures;
  /// Those that have a URI, by their index.
  std::map<int, ModelImage> images;
};

bool read_named_file(std::vector<unsigned char>* out, std::string* error, const std::string& path,
                     void* user) {
  auto& files = *static_cast<NamedFiles*>(user);
  // tinygltf takes a data URI of a type that it does not know for a file's name.
  Result<std::string> bytes = path.find(";base64,") == std::string::npos
                                  ? files.read(utf8_path(path))
                                  : bad_model("a data URI has a type that glTF does not allow");
  if (bytes && bytes->empty()) bytes = fail(codes::file_unreadable, "the file is empty", path);
  if (!bytes) {
    *error = bytes.error().front().message;
    files.failures.push_back(std::move(bytes.error()));
    return false;
  }
  files.last_read = path;
  out->assign(bytes->begin(), bytes->end());
  return true;
}

bool keep_image(tinygltf::Image* image, int index, std::string* /*error*/, std::string* /*warning*/,
                int /*width*/, int /*height*/, const unsigned char* bytes, int size, void* user) {
  // The bytes of a buffer view have not been checked yet.
  if (image->bufferView >= 0) return true;
  auto& files = *static_cast<NamedFiles*>(user);
  ModelImage& kept = files.images[index] = {.bytes = std::string(reinterpret_cast<const char*>(bytes), size)};
  if (!image->uri.empty() && !image->uri.starts_with("data:")) kept.file = files.last_read;
  return true;
}

/// tinygltf's own file access hands paths to a shell-like expansion, so it gets ours instead.
template <class Callbacks = tinygltf::FsCallbacks>
Callbacks file_access(NamedFiles& files) {
  Callbacks access{};
  access.FileExists = [](const std::string&, void*) { return true; };
  access.ExpandFilePath = [](const std::string& path, void*) {
    // Some exporters on Windows write backslashes.
    std::string portable = path;
    std::ranges::replace(portable, '\\', '/');
    return portable;
  };
  access.ReadWholeFile = read_named_file;
  // Newer releases ignore a set with a gap. The reader has a limit of its own on size.
  access.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
    return false;
  };
  if constexpr (requires { access.GetFileSizeInBytes; }) {
    access.GetFileSizeInBytes = [](std::size_t* size, auto...) {
      *size = 0;
      return true;
    };
  }
  access.user_data = &files;
  return access;
}

Result<std::string> embedded_image(const tinygltf::Model& file, int view, std::size_t& total) {
  KILN_TRY(const auto* found, item_at(file.bufferViews, view, "buffer view"));
  KILN_TRY(const unsigned char* bytes, bytes_in_view(file, view, 0, found->byteLength, "an image"));
  total += found->byteLength;
  if (total > max_model_bytes)
    return fail(codes::scene_limit, fmt::format("a model's images may have {} GiB", max_model_bytes >> 30));
  return std::string(reinterpret_cast<const char*>(bytes), found->byteLength);
}

void add_images(const tinygltf::Model& file, NamedFiles& files, Model& model) {
  std::size_t embedded_bytes = 0;
  for (int index = 0; index < std::ssize(file.images); ++index) {
    ModelImage& image = model.images.emplace_back(std::move(files.images[index]));
    if (image.file.empty()) image.place = fmt::format("image {}", index);
    if (const int view = file.images[index].bufferView; view >= 0) {
      image.bytes = embedded_image(file, view, embedded_bytes);
    } else if (image.bytes->empty() && !files.failures.empty()) {
      image.bytes = tl::unexpected(std::move(files.failures.front()));
      files.failures.pop_front();
    }
  }
}

bool is_supported(std::string_view extension) {
  return std::ranges::count(supported_extensions, extension) != 0;
}

bool only_shades(std::string_view extension) {
  return std::ranges::any_of(shading_extensions,
                             [&](std::string_view start) { return extension.starts_with(start); });
}

Result<void> check_extensions(const tinygltf::Model& file, Model& model) {
  for (const std::string& extension : file.extensionsRequired) {
    if (is_supported(extension)) continue;
    const auto refusal =
        fail(codes::mesh_unsupported,
             fmt::format("it requires {}, which is not supported: export the model {}", extension,
                         extension.ends_with("_compression") ? "uncompressed" : "without it"));
    if (!only_shades(extension)) return refusal;
    if (!has_errors(model.omissions)) model.omissions.push_back(refusal.value().front());
  }
  for (const std::string& extension : file.extensionsUsed) {
    if (!is_supported(extension) && only_shades(extension) && !has_errors(model.omissions))
      note_omission(model, fmt::format("it is drawn without {}, which is not supported", extension));
  }
  return {};
}

Result<Model> parse(const std::string& bytes, const std::string& folder, const FileReader& read) {
  NamedFiles files{read};
  tinygltf::TinyGLTF parser;
  parser.SetFsCallbacks(file_access(files));
  parser.SetImageLoader(keep_image, &files);
  tinygltf::Model file;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(bytes.size());
  const bool parsed =
      is_glb(bytes)
          ? parser.LoadBinaryFromMemory(&file, &error, &warning,
                                        reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
          : parser.LoadASCIIFromString(&file, &error, &warning, bytes.data(), size, folder);
  Model model;
  // First, since a required extension may be why the rest makes no sense.
  KILN_CHECK(check_extensions(file, model));
  if (file.asset.version.starts_with("1.")) return refuse_first_version();
  if (!parsed) return bad_model("it cannot be read as glTF 2.0: " + error.substr(0, error.find('\n')));
  add_images(file, files, model);
  add_materials(file, model);
  KILN_CHECK(add_scene(file, model));
  return model;
}

}  // namespace

const tinygltf::Value& extension_value(const tinygltf::ExtensionMap& extensions, const std::string& extension,
                                       const std::string& key) {
  static const tinygltf::Value null;
  const auto found = extensions.find(extension);
  return found != extensions.end() && found->second.Has(key) ? found->second.Get(key) : null;
}

}  // namespace gltf

Result<Model> read_gltf(std::string bytes, const std::filesystem::path& folder, const FileReader& read) {
  KILN_TRY(const std::string_view json, gltf::json_of(bytes));
  KILN_CHECK(check_json_size(json, codes::scene_limit));
  if (std::string escaped = gltf::with_pluses_escaped(json); escaped != json)
    gltf::replace_json(bytes, json.size(), std::move(escaped));
  try {
    return gltf::parse(bytes, to_utf8(folder), read);
  } catch (const std::exception& error) {
    return bad_model(fmt::format("it cannot be read as glTF 2.0: {}", error.what()));
  }
}

}  // namespace kiln::media
