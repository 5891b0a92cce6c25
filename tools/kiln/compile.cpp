// kiln compile: one shader to one .spv.
#include <algorithm>

#include "shadergen/base/files.hpp"
#include "shadergen/spirv/module.hpp"
#include "tools/kiln/command.hpp"

namespace kiln::cli {
namespace {

class CompileCommand final : public Command {
 public:
  Description describe() override {
    return {.name = "compile",
            .summary = "Compile a shader to SPIR-V that is legal for the target",
            .footer =
                "IN is GLSL (.vert, .frag, .comp and so on), a Shadertoy shader with mainImage, or a .spv.\n"
                "Nothing is written unless the compile succeeds.\n\n"
                "Example:\n  kiln compile blur.comp -o blur.spv -O -Ishaders/lib -DRADIUS=4 "
                "--target-env=vulkan1.1",
            .arguments = {{"IN", "", "The shader", &input_, true},
                          {"-o,--output", "OUT.spv", "Where to write the module; - for standard output",
                           &output_, true}}};
  }

  Exit run(const CompileOptions& options) override {
    const Compilation compilation = compile(input_, options);
    if (!compilation.shader) return failure(compilation.shader.error());
    report(compilation.shader->warnings);
    const std::string_view bytes = spirv::to_bytes(compilation.shader->words);
    if (output_ == "-") return print(bytes);
    if (!output_.ends_with(".spv") && is_among(compilation.dependencies)) {
      return misuse("the output would overwrite the source file " + output_);
    }
    const Result<void> written = write_file(output_, bytes);
    return written ? Exit::success : failure(written.error());
  }

 private:
  [[nodiscard]] bool is_among(const std::vector<std::filesystem::path>& sources) const {
    std::error_code absent;
    return std::ranges::any_of(sources,
                               [&](const auto& source) { return equivalent(source, output_, absent); });
  }

  std::string input_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> make_compile_command() { return std::make_unique<CompileCommand>(); }

}  // namespace kiln::cli
