// kiln compile: each shader to a file of its own, as glslc does it.
#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/bake/compile_record.hpp"
#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/frontends/external/depfile.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/platform/console.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/compile_output.hpp"
#include "tools/kiln/error_format.hpp"
#include "tools/kiln/project_flags.hpp"

namespace kiln::cli {
namespace {

constexpr const char* stdin_name = "<stdin>";

Result<std::string> read_standard_input() {
  std::string text;
  std::array<char, 65536> block;
  while (const std::size_t size = platform::read_standard_input(block)) {
    text.append(block.data(), size);
    if (text.size() > max_file_size)
      return fail(codes::file_too_large, fmt::format("the input is larger than {} MiB", max_file_size >> 20));
  }
  return text;
}

Exit write_output(const std::string& path, std::string_view bytes) {
  if (path == "-") return print(bytes);
  const Result<void> written = write_file(utf8_path(path), bytes);
  return written ? Exit::success : failure(written.error());
}

/// glslc keeps the extensions of the six oldest stages, and replaces any other. Where it has no say, for the
/// inputs and forms that are Kiln's own, only .glsl is replaced.
std::string default_output(const std::string& input, Form form) {
  constexpr std::array<std::string_view, 6> kept_by_glslc{".vert", ".tesc", ".tese",
                                                          ".geom", ".frag", ".comp"};
  const std::string name = to_utf8(utf8_path(input).filename());
  const std::size_t dot = std::min(name.rfind('.'), name.size());
  const std::string extension = lower_case_extension(utf8_path(name));
  const bool is_kilns_own =
      is_source(form) || form == Form::cpp || extension == ".spv" || extension == ".json";
  const bool keeps =
      is_kilns_own ? extension != ".glsl" : std::ranges::count(kept_by_glslc, name.substr(dot)) != 0;
  return name.substr(0, keeps ? name.size() : dot).append(extension_of(form));
}

class CompileCommand final : public Command {
 public:
  Usage describe() override {
    return {
        .name = "compile",
        .summary = "Compile shaders to SPIR-V that is legal for the target, as glslc does",
        .footer =
            "IN is GLSL (.vert, .frag, .comp and so on), HLSL, Slang, a Shadertoy shader, a graph, a .spv,\n"
            "or - for standard input. Nothing is written for a shader that fails. Unlike glslc, the default\n"
            "target is "
            "vulkan1.3.\n\n"
            "Examples:\n"
            "  kiln compile blur.comp -o blur.spv -O -Ishaders/lib -DRADIUS=4 --target-env=vulkan1.1\n"
            "  kiln compile -c -MD mesh.vert mesh.frag\n"
            "  kiln compile mesh.frag --emit msl -o mesh.metal",
        .arguments = {
            {"IN", "", "The shaders", &inputs_, true},
            {"-o,--output", "OUT", "Where to write, or - for standard output (default: a.spv)", &output_},
            project_.argument(),
            {"-c", "", "Write NAME.spv in the current folder for each input", &separately_},
            {"-S", "", "Write SPIR-V assembly, to NAME.spvasm", &assembly_},
            {"-E", "", "Only preprocess, to standard output", &preprocess_},
            {"--emit", "FORM", std::string("Write ") + form_help, &emit_},
            {"--namespace", "NAME", "For --emit cpp (default: shaders)", &header_.outer_namespace},
            {"--embed", "", "For --emit cpp: include the words", &header_.embed},
            {"-mfmt", "FORM", "Write the words as bin, as a list (num) or as an initializer (c)",
             &words_form_},
            {"-g", "", "Keep names, and add lines and source text", &debug_},
            {"-w", "", "Show no warnings", &warnings_.silent},
            {"-Werror", "", "Treat warnings as errors", &warnings_.fatal},
            {"-std", "VERSION", "Override #version, as in 450core or 310es", &glsl_.version},
            {"-fauto-bind-uniforms", "", "Number the resources that have no binding",
             &glsl_.auto_bind_uniforms},
            {"-fauto-map-locations", "", "Number the inputs and outputs that have no location",
             &glsl_.auto_map_locations},
            {"-M,-MM", "", "Only write the dependencies, as a rule for Make", &rule_only_},
            {"-MD", "", "Also write the dependencies, to OUT.d or else NAME.spv.d", &rule_too_},
            {"-MF", "FILE", "Write the dependencies here", &rule_file_},
            {"-MT", "TARGET", "The rule's target (default: OUT, or else NAME.spv)", &rule_target_}}};
  }

  Exit run(const CompileOptions& given) override {
    if (const Result<void> settled = settle_flags(); !settled) return misuse(settled.error().front().message);
    if (const Result<void> opened = project_.open(command_line); !opened) return failure(opened.error());
    CompileOptions options = given;
    options.glsl = glsl_;
    options.glsl.embed_source = options.debug_lines = debug_;
    if (std::ranges::count(inputs_, "-") != 0) {
      options.read_file = [text = read_standard_input()](const std::filesystem::path& file) {
        return file == utf8_path(stdin_name) ? text : read_file(file);
      };
    }
    for (const std::string& input : inputs_) guard_.protect(std::array{utf8_path(input)});
    Exit worst = Exit::success;
    for (std::set<std::string_view> seen; const std::string& input : inputs_) {
      if (!seen.insert(input).second) continue;
      if (inputs_.size() > 1) options.stage = stage_before(input);
      worst = std::max(worst, compile_one(input, options));
    }
    bake::record_sources(bake::default_record_folder(), compiled_);
    return worst;
  }

 private:
  Result<void> settle_flags() {
    const auto wrong = [](std::string message) { return fail(codes::usage, std::move(message)); };
    if (!glsl_.version.empty()) {
      KILN_CHECK(glsl::parse_language_version(glsl_.version));
    }
    if (words_form_ != "bin" && words_form_ != "c" && words_form_ != "num")
      return wrong("-mfmt takes bin, c or num, not \"" + words_form_ + '"');
    if (assembly_ + !emit_.empty() + (words_form_ != "bin") > 1 || (preprocess_ && words_form_ != "bin"))
      return wrong("-S, -E, --emit and -mfmt each choose the output: give one of them");
    KILN_TRY(form_, form_named(assembly_              ? "spvasm"
                               : !emit_.empty()       ? emit_
                               : words_form_ == "bin" ? "spv"
                                                      : words_form_));
    separately_ |= assembly_ || !emit_.empty();

    if (rule_only_ && rule_too_) return wrong("give -M or -MD, not both");
    if (!rule_only_ && !rule_too_ && !(rule_file_ + rule_target_).empty())
      return wrong("-MF and -MT need -M or -MD");
    if (inputs_.size() == 1) return {};
    if (!separately_ && !preprocess_ && !rule_only_)
      return wrong("several inputs need -c: they cannot be linked");
    if (!output_.empty() && (output_ != "-" || !(preprocess_ || rule_only_)))
      return wrong("-o cannot name the outputs of several inputs");
    if (!(rule_file_ + rule_target_).empty()) return wrong("-MF and -MT take one input only");
    return check_outputs_differ();
  }

  [[nodiscard]] Result<void> check_outputs_differ() const {
    for (auto input = inputs_.begin(); input != inputs_.end() && !preprocess_ && !rule_only_; ++input) {
      const auto other = std::find_if(inputs_.begin(), input, [&](const std::string& earlier) {
        return earlier != *input && default_output(earlier, form_) == default_output(*input, form_);
      });
      if (other != input)
        return fail(codes::usage, fmt::format("{} and {} would both be written to {}", *other, *input,
                                              default_output(*input, form_)));
    }
    return {};
  }

  /// As in glslc, -fshader-stage applies to the inputs that follow it.
  [[nodiscard]] std::optional<Stage> stage_before(const std::string& input) const {
    std::optional<Stage> stage;
    for (std::size_t at = 0; at < command_line.size() && command_line[at] != input; ++at) {
      const std::string& word = command_line[at];
      if (word.starts_with("-fshader-stage=") || word.starts_with("--stage="))
        stage = hlsl::stage_of_word(word.substr(word.find('=') + 1));
      if (at > 0 && command_line[at - 1] == "--stage") stage = hlsl::stage_of_word(word);
    }
    return stage;
  }

  Result<std::string> make_output(const std::filesystem::path& file, CompileOptions options,
                                  Compilation& record) {
    KILN_TRY(options, project_.options_for(file, std::move(options)));
    // glslc takes only Vulkan's GLSL.
    if (options.language != SourceLanguage::opengl &&
        hlsl::language_of(file, options.language) == SourceLanguage::glsl)
      options.language = SourceLanguage::vulkan;
    options.strip = options.optimize && !debug_ && !is_source(form_);
    if (preprocess_ || rule_only_) {
      KILN_TRY(std::string bytes, read_and_record(file, options, record));
      if (kind_of_source(file, bytes, options.language) == SourceKind::glsl &&
          options.compiler.command.empty()) {
        KILN_TRY(const glsl::Expansion expansion,
                 glsl::expand_source(file, std::move(bytes), options, record));
        if (!rule_only_ || expansion.decides_code) return expansion.text;
      }
      if (!rule_only_) return fail(codes::not_a_shader, "only GLSL can be preprocessed");
    }
    // As in glslc, GLSL's entry point is main whatever the flag says.
    if (kind_of_source(file, {}, options.language) == SourceKind::glsl && options.compiler.command.empty())
      options.entry_point.clear();
    record = compile(file, options);
    Diagnostics diagnostics = record.shader ? record.shader->warnings : record.shader.error();
    if (warnings_.apply(diagnostics)) return tl::unexpected(std::move(diagnostics));
    report(diagnostics);
    if (!is_source(form_) && file != utf8_path(stdin_name)) {
      compiled_.push_back({.file = file,
                           .options = std::move(options),
                           .modules = {{.key = bake::module_key(record.shader->words)}}});
    }
    return in_form(form_, *record.shader, to_utf8(file.filename()), header_);
  }

  Exit compile_one(const std::string& input, const CompileOptions& options) {
    const std::string file = input == "-" ? stdin_name : input;
    Compilation record;
    Result<std::string> bytes = make_output(utf8_path(file), options, record);
    if (!bytes) {
      blame(bytes.error(), file);
      return failure(bytes.error());
    }
    std::erase(record.dependencies, utf8_path(stdin_name));
    if (project_.file() != nullptr) record.dependencies.push_back(*project_.file());

    const std::string output = !output_.empty()            ? output_
                               : preprocess_ || rule_only_ ? "-"
                               : separately_               ? default_output(input, form_)
                                                           : "a.spv";
    // As in glslc, a rule is named after the input unless -o names a module, even if that goes to a.spv.
    const bool names_module = !rule_only_ && !preprocess_ && !output_.empty() && output_ != "-";
    const std::string product =
        names_module ? output_ : default_output(input, rule_only_ ? Form::spv : form_);
    const std::string rule_path = !rule_file_.empty() ? rule_file_ : rule_only_ ? output : product + ".d";
    const bool has_rule = rule_only_ || rule_too_;

    guard_.protect(record.dependencies);
    Result<void> ready;
    if (!rule_only_) ready = claim(output, preprocess_ ? OutputFormat::glsl : format_of(form_));
    if (ready && has_rule) ready = claim(rule_path, OutputFormat::depfile);
    if (!ready) return failure(ready.error());
    // The rule goes first: a new output beside an old rule would pass for up to date, and miss new includes.
    if (has_rule) {
      if (const Exit exit = write_rule(rule_path, product, record.dependencies); exit != Exit::success)
        return exit;
    }
    return rule_only_ ? Exit::success : write_output(output, *bytes);
  }

  Result<void> claim(const std::string& path, OutputFormat format) {
    return path == "-" ? Result<void>() : guard_.claim(utf8_path(path), format);
  }

  [[nodiscard]] Exit write_rule(const std::string& path, const std::string& product,
                                std::span<const std::filesystem::path> sources) const {
    const Result<std::string> rule =
        (rule_target_.empty() ? depfile_target(utf8_path(product)) : rule_target_)
            .and_then([&](std::string target) {
              return depfile_rule(std::move(target), sources, utf8_path(path == "-" ? "" : path));
            });
    return rule ? write_output(path, *rule) : failure(rule.error());
  }

  OutputGuard guard_;
  ProjectFlag project_;
  std::vector<bake::RecordedSource> compiled_;
  std::vector<std::string> inputs_;
  std::string output_;
  bool separately_ = false;
  bool assembly_ = false;
  bool preprocess_ = false;
  std::string emit_;
  std::string words_form_ = "bin";
  Form form_ = Form::spv;
  HeaderFlags header_;
  bool debug_ = false;
  WarningFlags warnings_;
  GlslOptions glsl_;
  bool rule_only_ = false;
  bool rule_too_ = false;
  std::string rule_file_;
  std::string rule_target_;
};

}  // namespace

std::unique_ptr<Command> make_compile_command() { return std::make_unique<CompileCommand>(); }

}  // namespace kiln::cli
