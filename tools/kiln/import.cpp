// kiln import: a Shadertoy export to editable files and a kiln.toml.
#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/project/toy_scene.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/new_files.hpp"

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

/// Everything is gathered first, so that a refusal leaves nothing half written.
struct Unpacked {
  std::map<fs::path, std::string> files;
  Diagnostics warnings;
};

std::string folder_name_for(const glsl::ToyExport& toy) {
  constexpr std::size_t longest = 60;
  std::string name;
  for (const unsigned char letter : toy.title.substr(0, longest)) {
    if (std::isalnum(letter) != 0) name += static_cast<char>(std::tolower(letter));
    if (std::isalnum(letter) == 0 && !name.empty() && !name.ends_with('-')) name += '-';
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "shader" : name;
}

void unpack(const glsl::ToyExport& toy, const fs::path& from, const fs::path& to, Unpacked& unpacked) {
  const project::Description scene = project::toy_scene(toy, from);
  unpacked.warnings.insert(unpacked.warnings.end(), toy.warnings.begin(), toy.warnings.end());
  unpacked.files[to / "kiln.toml"] = project::format_toy_scene(toy, scene);
  if (!toy.common.empty()) unpacked.files[to / utf8_path(glsl::toy_common_file)] = toy.common;
  for (const glsl::ToyPass& pass : toy.passes)
    unpacked.files[to / utf8_path(pass.name + ".glsl")] = glsl::pass_heading(toy, pass) + pass.code;
  std::set<fs::path> textures;
  for (const project::ImageSpec& image : scene.images)
    textures.insert(image.files.begin(), image.files.end());
  for (const fs::path& texture : textures) {
    if (platform::is_taken(to / texture)) continue;
    if (Result<std::string> bytes = read_file(from / texture, max_media_file_size)) {
      unpacked.files.emplace(to / texture, std::move(*bytes));
      continue;
    }
    unpacked.warnings.push_back(
        {Severity::warning, codes::texture_missing,
         "an export does not hold its textures: put this one here, or a stand-in is drawn",
         to_utf8(to / texture)});
  }
}

Result<Unpacked> unpack_export(const fs::path& file, const fs::path& folder) {
  KILN_TRY(const std::string text, read_file(file));
  KILN_TRY(const std::vector<glsl::ToyExport> toys, glsl::parse_export(text, file));
  Unpacked unpacked;
  for (const glsl::ToyExport& toy : toys) {
    fs::path to = toys.size() == 1 ? folder : folder / utf8_path(folder_name_for(toy));
    for (int copy = 2; unpacked.files.contains(to / "kiln.toml"); ++copy)
      to = folder / utf8_path(fmt::format("{}-{}", folder_name_for(toy), copy));
    unpack(toy, file.parent_path(), to, unpacked);
  }
  return unpacked;
}

class ImportCommand : public Command {
 public:
  Usage describe() override {
    return {.name = "import",
            .summary = "Unpack a Shadertoy export into editable files and a kiln.toml",
            .footer =
                "It overwrites nothing. An export of several shaders gets a folder for each.\n\n"
                "Example:\n  kiln import ripples.json && kiln live ripples",
            .arguments = {{"input", "IN.json", "An export from Shadertoy's API or from the browser", &input_,
                           true},
                          {"-o,--output", "DIR", "The folder to fill (default: the input's name)", &output_}},
            .compiles = false};
  }

  Exit run(const CompileOptions& /*options*/) override {
    const Result<Unpacked> unpacked = unpack_export(input_, output_.empty() ? input_.stem() : output_);
    if (!unpacked) return failure(unpacked.error());
    const NewFiles files(unpacked->files.begin(), unpacked->files.end());
    if (const Result<void> written =
            write_new_files(files, "so nothing was written: give another folder with -o");
        !written)
      return failure(written.error());
    report(unpacked->warnings);
    return print(list_paths(files));
  }

 private:
  fs::path input_;
  fs::path output_;
};

}  // namespace

std::unique_ptr<Command> make_import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace kiln::cli
