// The code of every diagnostic. docs/diagnostics.md gives their causes.
#pragma once

#include <string>
#include <string_view>

namespace kiln {

/// Converts to and compares with Diagnostic::code, which is text so that a host can add codes of its own.
class DiagnosticCode {
 public:
  explicit constexpr DiagnosticCode(std::string_view text) : text_(text) {}

  operator std::string() const { return std::string(text_); }

  bool operator==(const DiagnosticCode&) const = default;
  bool operator==(const std::string& text) const { return text_ == text; }

 private:
  std::string_view text_;
};

namespace codes {

// The command line
inline constexpr DiagnosticCode usage("usage");

// Files
inline constexpr DiagnosticCode file_missing("file-missing");
inline constexpr DiagnosticCode file_unreadable("file-unreadable");
inline constexpr DiagnosticCode file_unwritable("file-unwritable");
inline constexpr DiagnosticCode file_too_large("file-too-large");
inline constexpr DiagnosticCode file_changed("file-changed");
inline constexpr DiagnosticCode file_unsaved("file-unsaved");
inline constexpr DiagnosticCode watch_failed("watch-failed");
inline constexpr DiagnosticCode editor_missing("editor-missing");
inline constexpr DiagnosticCode editor_link("editor-link");
inline constexpr DiagnosticCode output_refused("output-refused");
inline constexpr DiagnosticCode file_exists("file-exists");

// GLSL and Shadertoy
inline constexpr DiagnosticCode glsl_error("glsl-error");
inline constexpr DiagnosticCode glsl_warning("glsl-warning");
inline constexpr DiagnosticCode glsl_no_version("glsl-no-version");
inline constexpr DiagnosticCode glsl_version("glsl-version");
inline constexpr DiagnosticCode glsl_no_main("glsl-no-main");
inline constexpr DiagnosticCode unknown_stage("unknown-stage");
inline constexpr DiagnosticCode not_a_shader("not-a-shader");
inline constexpr DiagnosticCode source_language("source-language");
inline constexpr DiagnosticCode spirv_merge("spirv-merge");
inline constexpr DiagnosticCode source_empty("source-empty");
inline constexpr DiagnosticCode source_encoding("source-encoding");
inline constexpr DiagnosticCode source_limit("source-limit");
inline constexpr DiagnosticCode include_missing("include-missing");
inline constexpr DiagnosticCode include_cycle("include-cycle");
inline constexpr DiagnosticCode include_limit("include-limit");
inline constexpr DiagnosticCode bad_define("bad-define");
inline constexpr DiagnosticCode parameter_hint("parameter-hint");
inline constexpr DiagnosticCode parameter_default("parameter-default");
inline constexpr DiagnosticCode toy_export("toy-export");
inline constexpr DiagnosticCode toy_unsupported("toy-unsupported");
inline constexpr DiagnosticCode toy_several("toy-several");
inline constexpr DiagnosticCode toy_channel_type("toy-channel-type");
inline constexpr DiagnosticCode opengl_unsupported("opengl-unsupported");
inline constexpr DiagnosticCode uniform_unfed("uniform-unfed");

// External compilers
inline constexpr DiagnosticCode compiler_command("compiler-command");
inline constexpr DiagnosticCode compiler_missing("compiler-missing");
inline constexpr DiagnosticCode compiler_message("compiler-message");
inline constexpr DiagnosticCode compiler_failed("compiler-failed");
inline constexpr DiagnosticCode compiler_untrusted("compiler-untrusted");

// The builder
inline constexpr DiagnosticCode builder_type("builder-type");
inline constexpr DiagnosticCode builder_range("builder-range");
inline constexpr DiagnosticCode builder_scope("builder-scope");
inline constexpr DiagnosticCode builder_foreign("builder-foreign");
inline constexpr DiagnosticCode builder_access("builder-access");
inline constexpr DiagnosticCode builder_stage("builder-stage");
inline constexpr DiagnosticCode builder_control_flow("builder-control-flow");
inline constexpr DiagnosticCode builder_unreachable("builder-unreachable");
inline constexpr DiagnosticCode builder_missing_return("builder-missing-return");
inline constexpr DiagnosticCode builder_recursion("builder-recursion");
inline constexpr DiagnosticCode builder_binding_clash("builder-binding-clash");
inline constexpr DiagnosticCode builder_location_clash("builder-location-clash");
inline constexpr DiagnosticCode builder_declaration("builder-declaration");
inline constexpr DiagnosticCode builder_feature("builder-feature");
inline constexpr DiagnosticCode builder_limit("builder-limit");
inline constexpr DiagnosticCode builder_finished("builder-finished");
inline constexpr DiagnosticCode layout_forbidden("layout-forbidden");
inline constexpr DiagnosticCode layout_offset("layout-offset");
inline constexpr DiagnosticCode layout_size("layout-size");

// Graphs
inline constexpr DiagnosticCode graph_syntax("graph-syntax");
inline constexpr DiagnosticCode graph_format("graph-format");
inline constexpr DiagnosticCode graph_version("graph-version");
inline constexpr DiagnosticCode graph_unknown_node("graph-unknown-node");
inline constexpr DiagnosticCode graph_unknown_port("graph-unknown-port");
inline constexpr DiagnosticCode graph_cycle("graph-cycle");
inline constexpr DiagnosticCode graph_type("graph-type");
inline constexpr DiagnosticCode graph_value("graph-value");
inline constexpr DiagnosticCode graph_setting("graph-setting");
inline constexpr DiagnosticCode graph_formula("graph-formula");
inline constexpr DiagnosticCode graph_subgraph("graph-subgraph");
inline constexpr DiagnosticCode graph_stage("graph-stage");
inline constexpr DiagnosticCode graph_output("graph-output");
inline constexpr DiagnosticCode graph_resource("graph-resource");
inline constexpr DiagnosticCode graph_definition("graph-definition");
inline constexpr DiagnosticCode graph_limit("graph-limit");
inline constexpr DiagnosticCode graph_conflict("graph-conflict");

// SPIR-V faults that are repaired
inline constexpr DiagnosticCode version_mismatch("version-mismatch");
inline constexpr DiagnosticCode origin_missing("origin-missing");
inline constexpr DiagnosticCode origin_operands("origin-operands");
inline constexpr DiagnosticCode origin_misplaced("origin-misplaced");
inline constexpr DiagnosticCode mode_repeated("mode-repeated");
inline constexpr DiagnosticCode depth_replacing_missing("depth-replacing-missing");
inline constexpr DiagnosticCode local_size_id("local-size-id");
inline constexpr DiagnosticCode interface_missing("interface-missing");
inline constexpr DiagnosticCode interface_repeated("interface-repeated");
inline constexpr DiagnosticCode interface_extra("interface-extra");
inline constexpr DiagnosticCode built_in_repeated("built-in-repeated");
inline constexpr DiagnosticCode flat_missing("flat-missing");
inline constexpr DiagnosticCode patch_missing("patch-missing");
inline constexpr DiagnosticCode decoration_repeated("decoration-repeated");
inline constexpr DiagnosticCode memory_semantics("memory-semantics");
inline constexpr DiagnosticCode access_alignment("access-alignment");
inline constexpr DiagnosticCode operand_form("operand-form");
inline constexpr DiagnosticCode loop_header_branch("loop-header-branch");
inline constexpr DiagnosticCode block_missing("block-missing");
inline constexpr DiagnosticCode non_writable_missing("non-writable-missing");
inline constexpr DiagnosticCode kernel_hint("kernel-hint");
inline constexpr DiagnosticCode hint_unavailable("hint-unavailable");
inline constexpr DiagnosticCode linkage_unused("linkage-unused");
inline constexpr DiagnosticCode instruction_set_unneeded("instruction-set-unneeded");
inline constexpr DiagnosticCode capability_missing("capability-missing");
inline constexpr DiagnosticCode extension_missing("extension-missing");
inline constexpr DiagnosticCode capability_unused("capability-unused");
inline constexpr DiagnosticCode extension_unused("extension-unused");
inline constexpr DiagnosticCode capability_replaced("capability-replaced");
inline constexpr DiagnosticCode explicit_layout("explicit-layout");
inline constexpr DiagnosticCode array_stride_stray("array-stride-stray");
inline constexpr DiagnosticCode descriptor_array_nested("descriptor-array-nested");
inline constexpr DiagnosticCode buffer_block("buffer-block");
inline constexpr DiagnosticCode branch_targets_equal("branch-targets-equal");
inline constexpr DiagnosticCode sampled_buffer("sampled-buffer");
inline constexpr DiagnosticCode helper_not_volatile("helper-not-volatile");
inline constexpr DiagnosticCode helper_after_demotion("helper-after-demotion");
inline constexpr DiagnosticCode composite_operation("composite-operation");
inline constexpr DiagnosticCode texel_extend("texel-extend");
inline constexpr DiagnosticCode copy_memory_masks("copy-memory-masks");
inline constexpr DiagnosticCode terminate_unavailable("terminate-unavailable");
inline constexpr DiagnosticCode sampled_image_block("sampled-image-block");
inline constexpr DiagnosticCode non_uniform_missing("non-uniform-missing");
inline constexpr DiagnosticCode composite_mismatch("composite-mismatch");
inline constexpr DiagnosticCode constant_reduction("constant-reduction");
inline constexpr DiagnosticCode image_argument("image-argument");
inline constexpr DiagnosticCode conversion_form("conversion-form");
inline constexpr DiagnosticCode operand_width("operand-width");
inline constexpr DiagnosticCode hint_conflict("hint-conflict");
inline constexpr DiagnosticCode location_repeated("location-repeated");

// SPIR-V faults that are refused
inline constexpr DiagnosticCode environment_kernel("environment-kernel");
inline constexpr DiagnosticCode environment_unknown("environment-unknown");
inline constexpr DiagnosticCode entry_point_missing("entry-point-missing");
inline constexpr DiagnosticCode addressing_model("addressing-model");
inline constexpr DiagnosticCode origin_lower_left("origin-lower-left");
inline constexpr DiagnosticCode pixel_center_integer("pixel-center-integer");
inline constexpr DiagnosticCode workgroup_size_missing("workgroup-size-missing");
inline constexpr DiagnosticCode workgroup_size_zero("workgroup-size-zero");
inline constexpr DiagnosticCode workgroup_size_conflict("workgroup-size-conflict");
inline constexpr DiagnosticCode workgroup_size_derivatives("workgroup-size-derivatives");
inline constexpr DiagnosticCode workgroup_size_limit("workgroup-size-limit");
inline constexpr DiagnosticCode local_size_id_shared("local-size-id-shared");
inline constexpr DiagnosticCode interface_too_long("interface-too-long");
inline constexpr DiagnosticCode built_in_conflict("built-in-conflict");
inline constexpr DiagnosticCode decoration_conflict("decoration-conflict");
inline constexpr DiagnosticCode interface_invalid("interface-invalid");
inline constexpr DiagnosticCode image_type("image-type");
inline constexpr DiagnosticCode operand_invalid("operand-invalid");
inline constexpr DiagnosticCode subgroup_size_varies("subgroup-size-varies");
inline constexpr DiagnosticCode linkage_import("linkage-import");
inline constexpr DiagnosticCode instruction_set_opencl("instruction-set-opencl");
inline constexpr DiagnosticCode capability_forbidden("capability-forbidden");
inline constexpr DiagnosticCode extension_forbidden("extension-forbidden");
inline constexpr DiagnosticCode capability_unsupported("capability-unsupported");
inline constexpr DiagnosticCode extension_unsupported("extension-unsupported");
inline constexpr DiagnosticCode feature_unsupported("feature-unsupported");
inline constexpr DiagnosticCode layout_unsupported("layout-unsupported");
inline constexpr DiagnosticCode layout_invalid("layout-invalid");
inline constexpr DiagnosticCode explicit_layout_initializer("explicit-layout-initializer");
inline constexpr DiagnosticCode descriptor_array_row("descriptor-array-row");
inline constexpr DiagnosticCode buffer_block_mixed("buffer-block-mixed");
inline constexpr DiagnosticCode composite_too_large("composite-too-large");
inline constexpr DiagnosticCode texel_extend_needed("texel-extend-needed");
inline constexpr DiagnosticCode terminate_in_loop("terminate-in-loop");
inline constexpr DiagnosticCode version_too_low("version-too-low");
inline constexpr DiagnosticCode version_unreachable("version-unreachable");
inline constexpr DiagnosticCode validator("validator");
inline constexpr DiagnosticCode disassembler("disassembler");
inline constexpr DiagnosticCode target_unknown("target-unknown");
inline constexpr DiagnosticCode target_version("target-version");

// Malformed SPIR-V
inline constexpr DiagnosticCode spirv_magic("spirv-magic");
inline constexpr DiagnosticCode spirv_version("spirv-version");
inline constexpr DiagnosticCode spirv_truncated("spirv-truncated");
inline constexpr DiagnosticCode spirv_instruction_size("spirv-instruction-size");
inline constexpr DiagnosticCode spirv_operands("spirv-operands");
inline constexpr DiagnosticCode spirv_layout("spirv-layout");
inline constexpr DiagnosticCode spirv_id_bound("spirv-id-bound");
inline constexpr DiagnosticCode spirv_id_range("spirv-id-range");
inline constexpr DiagnosticCode spirv_id_undefined("spirv-id-undefined");
inline constexpr DiagnosticCode spirv_id_repeated("spirv-id-repeated");
inline constexpr DiagnosticCode spirv_limit("spirv-limit");
inline constexpr DiagnosticCode spirv_type_cycle("spirv-type-cycle");
inline constexpr DiagnosticCode spirv_type_depth("spirv-type-depth");

// Warnings about SPIR-V
inline constexpr DiagnosticCode unchecked_by_kiln("unchecked-by-kiln");
inline constexpr DiagnosticCode unchecked_by_validator("unchecked-by-validator");
inline constexpr DiagnosticCode not_optimized("not-optimized");
inline constexpr DiagnosticCode workgroup_size_default("workgroup-size-default");

// Reflection
inline constexpr DiagnosticCode entry_point_unknown("entry-point-unknown");
inline constexpr DiagnosticCode array_length("array-length");
inline constexpr DiagnosticCode workgroup_size("workgroup-size");
inline constexpr DiagnosticCode resource_too_large("resource-too-large");
inline constexpr DiagnosticCode reflection_failed("reflection-failed");
inline constexpr DiagnosticCode layout_clash("layout-clash");
inline constexpr DiagnosticCode array_overlap("array-overlap");
inline constexpr DiagnosticCode binding_alias("binding-alias");
inline constexpr DiagnosticCode not_reflected("not-reflected");

// Baking and packs
inline constexpr DiagnosticCode bad_variant("bad-variant");
inline constexpr DiagnosticCode bake_empty("bake-empty");
inline constexpr DiagnosticCode bake_name("bake-name");
inline constexpr DiagnosticCode bake_settings("bake-settings");
inline constexpr DiagnosticCode bake_limit("bake-limit");
inline constexpr DiagnosticCode bake_variants("bake-variants");
inline constexpr DiagnosticCode bake_failed("bake-failed");
inline constexpr DiagnosticCode cache_unwritable("cache-unwritable");
inline constexpr DiagnosticCode shard_mismatch("shard-mismatch");
inline constexpr DiagnosticCode cross_compile("cross-compile");
inline constexpr DiagnosticCode depfile_path("depfile-path");
inline constexpr DiagnosticCode not_a_pack("not-a-pack");
inline constexpr DiagnosticCode pack_version("pack-version");
inline constexpr DiagnosticCode pack_damaged("pack-damaged");
inline constexpr DiagnosticCode pack_no_shader("pack-no-shader");
inline constexpr DiagnosticCode pack_no_variant("pack-no-variant");
inline constexpr DiagnosticCode pack_specialization("pack-specialization");
inline constexpr DiagnosticCode pack_target("pack-target");
inline constexpr DiagnosticCode no_compiler("no-compiler");

// The runtime and the device
inline constexpr DiagnosticCode bad_specialization("bad-specialization");
inline constexpr DiagnosticCode no_device("no-device");
inline constexpr DiagnosticCode no_display("no-display");
inline constexpr DiagnosticCode device_lost("device-lost");
inline constexpr DiagnosticCode vulkan_error("vulkan-error");
inline constexpr DiagnosticCode vulkan_validation("vulkan-validation");
inline constexpr DiagnosticCode device_limit("device-limit");
inline constexpr DiagnosticCode picture_size("picture-size");
inline constexpr DiagnosticCode layout_mismatch("layout-mismatch");
inline constexpr DiagnosticCode pipeline_stages("pipeline-stages");
inline constexpr DiagnosticCode pipeline_interface("pipeline-interface");
inline constexpr DiagnosticCode pipeline_cache_dropped("pipeline-cache-dropped");
inline constexpr DiagnosticCode loop_budget("loop-budget");
inline constexpr DiagnosticCode loop_budget_off("loop-budget-off");
inline constexpr DiagnosticCode loop_reports_off("loop-reports-off");
inline constexpr DiagnosticCode numbers_off("numbers-off");
inline constexpr DiagnosticCode instrument_unknown("instrument-unknown");
inline constexpr DiagnosticCode instrument_unsupported("instrument-unsupported");
inline constexpr DiagnosticCode probe_off("probe-off");

// Attaching to a program
inline constexpr DiagnosticCode attach_failed("attach-failed");
inline constexpr DiagnosticCode attach_source("attach-source");
inline constexpr DiagnosticCode attach_ambiguous("attach-ambiguous");
inline constexpr DiagnosticCode attach_not_followed("attach-not-followed");
inline constexpr DiagnosticCode attach_reloaded("attach-reloaded");
inline constexpr DiagnosticCode attach_window("attach-window");

// Scenes
inline constexpr DiagnosticCode scene_syntax("scene-syntax");
inline constexpr DiagnosticCode scene_version("scene-version");
inline constexpr DiagnosticCode scene_unknown_key("scene-unknown-key");
inline constexpr DiagnosticCode scene_unknown_name("scene-unknown-name");
inline constexpr DiagnosticCode scene_value("scene-value");
inline constexpr DiagnosticCode scene_limit("scene-limit");
inline constexpr DiagnosticCode scene_stage("scene-stage");
inline constexpr DiagnosticCode scene_binding("scene-binding");
inline constexpr DiagnosticCode scene_interface("scene-interface");
inline constexpr DiagnosticCode scene_buffer_layout("scene-buffer-layout");
inline constexpr DiagnosticCode scene_unsupported("scene-unsupported");
inline constexpr DiagnosticCode scene_unused_name("scene-unused-name");
inline constexpr DiagnosticCode scene_no_picture("scene-no-picture");
inline constexpr DiagnosticCode not_drawable("not-drawable");
inline constexpr DiagnosticCode texture_unreadable("texture-unreadable");
inline constexpr DiagnosticCode mesh_unreadable("mesh-unreadable");
inline constexpr DiagnosticCode texture_missing("texture-missing");
inline constexpr DiagnosticCode mesh_unsupported("mesh-unsupported");
inline constexpr DiagnosticCode clip_encoder("clip-encoder");
inline constexpr DiagnosticCode render_options("render-options");

// Tests
inline constexpr DiagnosticCode test_picture("test-picture");
inline constexpr DiagnosticCode test_reference_missing("test-reference-missing");
inline constexpr DiagnosticCode test_pixels("test-pixels");
inline constexpr DiagnosticCode test_buffer("test-buffer");
inline constexpr DiagnosticCode test_finite("test-finite");
inline constexpr DiagnosticCode test_reflection("test-reflection");
inline constexpr DiagnosticCode test_error("test-error");
inline constexpr DiagnosticCode test_loop_cut("test-loop-cut");
inline constexpr DiagnosticCode test_reference_shared("test-reference-shared");
inline constexpr DiagnosticCode test_timeout("test-timeout");
inline constexpr DiagnosticCode test_crashed("test-crashed");
inline constexpr DiagnosticCode test_none("test-none");
inline constexpr DiagnosticCode test_unvalidated("test-unvalidated");
inline constexpr DiagnosticCode test_updated("test-updated");
inline constexpr DiagnosticCode test_compared("test-compared");
inline constexpr DiagnosticCode test_saved_values("test-saved-values");
inline constexpr DiagnosticCode test_pictures_kept("test-pictures-kept");

}  // namespace codes
}  // namespace kiln
