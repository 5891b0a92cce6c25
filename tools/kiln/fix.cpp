// kiln fix: repairs and retargets one SPIR-V module.
#include <kiln/check.hpp>
#include <kiln/utf8_path.hpp>

#include "shadergen/base/outputs.hpp"
#include "shadergen/platform/folders.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/spirv_file.hpp"

namespace kiln::cli {
namespace {

class FixCommand final : public Command {
 public:
  Usage describe() override {
    return {
        .name = "fix",
        .summary = "Repair a SPIR-V module, or move it to another version",
        .footer =
            "Results and host-visible offsets never change: what cannot be repaired that way is refused,\n"
            "and then nothing is written. A clean module is copied byte for byte. OUT.spv may be IN.\n"
            "Exits 4, having written it, if the module is too new for this build to check.\n\n"
            "Examples:\n  kiln fix tvm.spv -o legal.spv --target-env=vulkan1.1\n"
            "  kiln fix old.spv -o new.spv --target-spv=spv1.6",
        .arguments = {
            {"IN", "", "A .spv from any compiler", &input_, true},
            {"-o,--output", "OUT.spv", "Where to write the module; - for standard output", &output_, true}}};
  }

  Exit run(const CompileOptions& options) override {
    if (options.optimize)
      return misuse("fix changes no more than it must; use `kiln compile -O` to optimize");
    const Result<std::vector<spirv::Word>> words = read_spirv(input_);
    if (!words) return failure(words.error());
    Result<Fixed> fixed = fix(*words, options.target);
    blame(fixed ? fixed->notes : fixed.error(), to_utf8(input_));
    if (!fixed) return failure(fixed.error());

    const std::string_view bytes = spirv::to_bytes(fixed->words);
    if (output_ != "-") {
      // The output may be the input, and its only copy.
      Result<void> written;
      if (!platform::is_same_file(input_, output_))
        written = OutputGuard().claim(output_, OutputFormat::spirv);
      if (written) written = save_file(output_, bytes);
      if (!written) return failure(written.error());
    }
    report(fixed->notes);
    if (output_ == "-" && print(bytes) != Exit::success) return Exit::fault;
    return verdict_of(fixed->notes) == Verdict::legal ? Exit::success : Exit::unchecked;
  }

 private:
  std::filesystem::path input_;
  std::filesystem::path output_;
};

}  // namespace

std::unique_ptr<Command> make_fix_command() { return std::make_unique<FixCommand>(); }

}  // namespace kiln::cli
