// Hot reload for a host's own Vulkan device.
//
//   kiln::Runtime shaders({.get_instance_proc_addr = vkGetInstanceProcAddr,
//                          .instance = instance, .physical_device = physical_device, .device = device});
//   const kiln::Pipeline blur = shaders.compute("blur.comp");
//   // every frame:
//   shaders.begin_frame(cmd, frame, frame - frames_in_flight);
//   if (shaders.bind(cmd, blur)) vkCmdDispatch(cmd, x, y, 1);
//
// The runtime never submits, idles the device, prints or exits, and it binds nothing over the host's state.
//
// Threads: `begin_frame` and `wait` need the runtime to themselves. Between them, any number of threads may
// call `bind`, `current` and `status`, which take no lock. Any thread may add and remove pipelines, or call
// `file_changed`, at any time.
//
// A host that uses volk includes it before this header.
#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vulkan/vulkan_core.h>

#include <kiln/choices.hpp>
#include <kiln/compile.hpp>
#include <kiln/pack.hpp>
#include <kiln/parameters.hpp>
#include <kiln/pipeline_request.hpp>
#include <kiln/source_files.hpp>
#include <kiln/wanted_features.hpp>

namespace kiln {

struct RuntimeDesc {
  /// Without these four, the runtime can hand over shaders but cannot build pipelines.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;

  /// The version that the instance asked for. A Vulkan 1.0 host must say so.
  std::uint32_t api_version = VK_API_VERSION_1_1;
  /// What the device was created from; read during construction only. With it, a shader that needs more is
  /// refused before the driver sees it. Kiln itself uses no feature that it has not been told of.
  const VkDeviceCreateInfo* enabled = nullptr;
  /// The same as lists, for a host that has no create info: "bufferDeviceAddress", "VK_EXT_mesh_shader".
  std::vector<std::string> enabled_features;
  std::vector<std::string> enabled_extensions;
  /// Replaces the target that the fields above give.
  std::optional<Target> target;

  std::vector<std::filesystem::path> include_dirs;
  std::vector<Define> defines;
  bool optimize = false;
  /// For engines that bind by OpName: all the code that they are given has its names, twins too.
  bool keep_names = false;
  /// The nodes that graphs may use. The standard ones, when null.
  std::shared_ptr<const graph::Library> graph_nodes;

  /// Takes every file from this pack, with the defines choosing the variant. Nothing is compiled or watched.
  std::optional<Pack> pack;
  /// What the files' paths have in front of their names in the pack.
  std::filesystem::path pack_root;

  /// Watch the disk. Otherwise only `file_changed` reloads.
  bool watch_files = true;
  /// Show an edit that changes only literals without waiting for the driver.
  bool instant_numbers = true;
  /// How long edits must rest before the pipeline that draws fastest is built in the background.
  std::chrono::milliseconds numbers_rest{2000};
  /// Lets Kiln's buffers go in a descriptor set even where they could go by device address, which some
  /// drivers read more slowly. With a layout from reflection that is the set after its last, so the host must
  /// bind all its sets after each `bind`.
  bool use_spare_set = false;
  /// Loop iterations that one invocation may make in all; 0 sets no limit. See docs/live.md.
  std::uint32_t loop_budget = 0;
  /// A file that keeps the driver's pipeline cache between runs. Empty keeps none.
  std::filesystem::path pipeline_cache;

  /// Hears of each diagnostic once, from the thread that calls `begin_frame` or `wait`.
  std::function<void(const Diagnostic&)> log;
  /// The host's file system. It is called from several threads at once.
  FileReader read_file;
  /// Saves to the host's file system, for the inspector's Code window.
  std::function<Result<void>(const std::filesystem::path&, std::string_view bytes)> write_file;
  /// Runs a job once, on a thread other than the caller's. Without it the runtime starts threads of its own.
  std::function<void(std::function<void()> job)> run_job;
  /// For hosts that draw on demand: a reload is ready for `begin_frame`. It is called from any thread.
  std::function<void()> wake;
};

/// A stage of a pipeline, or all the stages that a module has entry points for. Pipelines with equal sources
/// share one compile.
struct ShaderSource {
  ShaderSource() = default;
  template <std::convertible_to<std::filesystem::path> Path>
  ShaderSource(Path path) : file(std::move(path)) {}  // NOLINT(custom-utf8-paths): the host's own text
  ShaderSource(std::filesystem::path path, Stage its_stage, std::string its_entry_point = {})
      : file(std::move(path)), stage(its_stage), entry_point(std::move(its_entry_point)) {}
  ShaderSource(Shader shader) : built(std::move(shader)) {}

  /// Source in memory. The name gives its language and stage, appears in errors, and anchors its includes.
  [[nodiscard]] static ShaderSource from_text(std::filesystem::path name, std::string source) {
    ShaderSource made(std::move(name));
    made.text = std::move(source);
    return made;
  }

  /// Anything that `compile` takes. It is reloaded when it or an include changes.
  std::filesystem::path file;
  /// Stands for the file's contents.
  std::optional<std::string> text;
  /// Used instead of a file: the builder's result, say.
  std::optional<Shader> built;

  /// These choose among a module's entry points, and `stage` overrides the one that a file's name gives.
  std::optional<Stage> stage;
  std::string entry_point;
  /// These two are laid over the pipeline's.
  std::vector<Define> defines;
  std::map<std::uint32_t, std::uint64_t> specialization;

  /// As in CompileOptions: source that stands ahead of the file's own, which keeps its line numbers.
  std::filesystem::path preamble_file;
  std::string preamble;
  /// Overrides the one that the file's name gives.
  std::optional<SourceLanguage> language;
  /// With a command, it compiles the file instead of Kiln.
  ExternalCompiler compiler;
  /// Searched after the runtime's.
  std::vector<std::filesystem::path> include_dirs;

  /// For `custom`: the code that the host already draws this stage with. Unless the source is edited, or a
  /// tool previews text or makes a choice, the stage is this code. It is neither checked nor instrumented,
  /// and the source may be broken or absent. An edit may keep the misfits that the original has.
  std::shared_ptr<const Shader> original;
  bool is_edited = false;
};

/// The host's own pipeline layout, in place of one from reflection. An edit that does not fit it is an error.
struct HostLayout {
  struct Set {
    /// It must outlive the pipeline.
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    /// What `layout` was created from.
    std::vector<VkDescriptorSetLayoutBinding> bindings;
  };

  std::vector<Set> sets;
  std::vector<VkPushConstantRange> push_constants;
  /// For devices without bufferDeviceAddress: a set index, past those above, that `bind` may bind. Number
  /// edits, loop reports and probes need one or the other.
  std::optional<std::uint32_t> spare_set;
  /// Used as it is, instead of one made from the fields above, so it has no spare set. If they are empty, an
  /// edit may use only the resources that the first good save declared.
  VkPipelineLayout handle = VK_NULL_HANDLE;
};

/// What every kind of pipeline takes. Its callbacks run on workers, several at once.
struct PipelineOptions {
  /// For the inspector. Defaults to the last stage's file name.
  std::string name;
  /// Added to the runtime's.
  std::vector<Define> defines;
  /// The values that the inspector offers for a define, by its name. An absent value leaves it undefined.
  std::map<std::string, std::vector<std::optional<std::string>>> variants;
  /// Each value's bits, by constant id.
  std::map<std::uint32_t, std::uint64_t> specialization;
  std::optional<HostLayout> layout;
  /// Lets the host refuse shaders that it cannot use. The last good pipeline then stays. A number edit
  /// keeps the interface that was accepted, so it shows at once, and refusing it only reports the error.
  std::function<Result<void>(std::span<const Shader>)> accept;
  /// For command buffers that are recorded once and submitted many times: number edits then show without
  /// recording again. Shaders always load their numbers from memory, which draws a little slower.
  bool prerecorded = false;
  /// How many descriptors a layout from reflection gives an array that has no length. 0 refuses such arrays.
  std::uint32_t unsized_array_length = 0;
};

/// A graphics pipeline that is about to be created.
struct GraphicsRequest {
  /// Complete. Replace any state, but keep `stageCount`, `pStages` and `layout`.
  VkGraphicsPipelineCreateInfo info{};
  VkPipelineCache cache = VK_NULL_HANDLE;
  std::span<const Shader> shaders;
  /// Call it in place of vkCreateGraphicsPipelines, and an edit compiles only the vertex stages or only the
  /// fragment stage, where the device has pipeline libraries. The state of each half must then depend on
  /// nothing that changes but that half's shaders.
  std::function<Result<VkPipeline>(const VkGraphicsPipelineCreateInfo&)> build;
};

/// Without `create`: filled triangles from no vertex buffer, no culling or blending, a dynamic viewport and
/// scissor, and a depth test if there is a depth format.
struct GraphicsDesc {
  /// In pipeline order. A fragment shader alone covers the viewport when 3 vertices are drawn, and each of
  /// its float inputs gets (u, v, 0, 1), with (0, 0) at the top left.
  std::vector<ShaderSource> stages;
  /// The attachments, of the subpass if there is a render pass, else for dynamic rendering.
  std::vector<VkFormat> colour_formats;
  /// One that has stencil bits is taken for the stencil attachment's too.
  VkFormat depth_format = VK_FORMAT_UNDEFINED;
  VkRenderPass render_pass = VK_NULL_HANDLE;
  std::uint32_t subpass = 0;
  /// Adjusts the request and creates the pipeline, on a worker. The runtime owns the result.
  std::function<Result<VkPipeline>(GraphicsRequest)> create;
  PipelineOptions options;
};

/// A pipeline of any kind, which the host creates itself.
struct CustomDesc {
  /// In pipeline order. Graphics stages need not make a whole pipeline, as for a library or shader objects.
  std::vector<ShaderSource> stages;
  /// Called on a worker for each good save, and again for its instrumented copies.
  std::function<Result<PipelineObject>(const PipelineRequest&)> create;
  PipelineOptions options;
  /// For descriptor heaps: no layout is made, and the shaders' bindings are the host's to map.
  bool without_layout = false;
};

/// Stays the same through reloads. Once removed it names nothing, and is harmless to use.
struct Pipeline {
  std::uint64_t id = 0;

  auto operator<=>(const Pipeline&) const = default;
};

/// What it took to show a save, the slowest first.
enum class Road : std::uint8_t {
  /// Nothing is loaded yet.
  none,
  /// The driver built a pipeline.
  full,
  /// Only a buffer of numbers changed.
  numbers,
  /// The code came out the same.
  unchanged,
};

/// A figure that the driver gives of the code that it made, such as a count of registers or of spills.
struct PipelineStatistic {
  /// The driver's name for that code, which may be of several stages.
  std::string executable;
  std::string name;
  std::string description;
  double value = 0;
};

struct StatisticsState {
  /// PipelineStatus::statistics is of the last good save, and `previous_statistics` of the code before it.
  /// Otherwise both are of earlier saves, or empty.
  bool is_current = false;
  /// Why there will be none. Empty if there are some, or they are on their way.
  std::string unavailable;
};

/// Creates the request's pipeline with `flags` added to its own. It runs on a worker. The object is never
/// bound, so it needs only its `pipeline`.
using StatisticsBuilder =
    std::function<Result<PipelineObject>(const PipelineRequest& request, VkPipelineCreateFlags flags)>;

/// A pipeline as of the current frame. It changes only in `begin_frame` and `wait`.
struct PipelineStatus {
  std::string name;
  /// Of the last good save, in pipeline order. Empty until there is one.
  std::span<const Shader> shaders;
  /// Bind descriptor sets and push constants with this. It stays the same while reflection's bindings do.
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::span<const VkDescriptorSetLayout> set_layouts;
  std::span<const VkPushConstantRange> push_constants;
  /// Goes up with each good save that is swapped in.
  std::uint64_t revision = 0;
  /// The revision that the words of `shaders` are of. It lags for a moment after a number edit, which shows
  /// before it is compiled.
  std::uint64_t words_revision = 0;
  /// Of the newest save. An error in a function that is never reached does not hold the save back, and is
  /// reported a moment after it has been swapped in.
  Diagnostics diagnostics;
  /// How the last good save arrived. The final step is added once a frame that shows it has completed.
  Road road = Road::none;
  std::vector<StepTime> steps;
  /// Why number edits need a new pipeline. Empty when they need not.
  std::string numbers_off;
  /// Those that the newest save read, in the order of reading.
  std::vector<std::filesystem::path> files;
  /// Of the good save before the last. Empty if there was none.
  std::span<const Shader> previous_shaders;
  /// The newest save was refused, so `shaders` and what is bound are an earlier save's, if there was one.
  bool is_refused = false;
  /// Of the newest save that `request_statistics` has measured, and of the code before it.
  std::vector<PipelineStatistic> statistics;
  std::vector<PipelineStatistic> previous_statistics;
};

/// What to draw with in this frame.
struct CurrentPipeline {
  /// Null while there is no good save.
  const PipelineObject* object = nullptr;
  /// It is another object than before: record again, and rebuild binding tables. This holds for the frame of
  /// the swap, and for any later ones through the first that asks.
  bool changed = false;

  explicit operator bool() const { return object != nullptr; }
  const PipelineObject* operator->() const { return object; }
};

struct ReloadRecord {
  Pipeline pipeline;
  /// Road::none for a save that failed.
  Road road = Road::none;
  /// From the save until it was ready to be drawn.
  std::chrono::nanoseconds duration{};
};

/// The reloads of all pipelines, good or not.
struct ReloadHistory {
  std::uint64_t count = 0;
  /// The last hundred, oldest first.
  std::deque<ReloadRecord> latest;
};

/// What a tool keeps for as long as a runtime lives, as the inspector does its selection and unsaved text.
class ToolState {
 public:
  virtual ~ToolState() = default;
};

class Runtime {
 public:
  /// A fault in `desc` goes to its log, and becomes the error of every pipeline.
  explicit Runtime(const RuntimeDesc& desc);
  /// Waits for its jobs. Every frame that bound one of its pipelines must have completed.
  ~Runtime();
  Runtime(Runtime&&) noexcept;
  Runtime& operator=(Runtime&&) noexcept;

  /// These return at once, and build in the background.
  [[nodiscard]] Pipeline compute(ShaderSource source, PipelineOptions options = {});
  [[nodiscard]] Pipeline graphics(GraphicsDesc desc);
  [[nodiscard]] Pipeline custom(CustomDesc desc);
  /// Needs no device and builds nothing: hands over each good save's shaders, from `begin_frame` or `wait`.
  Pipeline shaders(std::vector<ShaderSource> stages, std::function<void(std::span<const Shader>)> on_load,
                   PipelineOptions options = {});
  /// A worker may still be building it. Call `wait` before destroying its render pass, its set layouts or
  /// what its callbacks use.
  void remove(Pipeline pipeline);
  /// Rebuilds these for another layout. They swap in the same frame, and until then draw with the old one,
  /// which must last until they have and `wait` has returned. Call it from the thread that calls
  /// `begin_frame`.
  void set_layout(std::span<const Pipeline> pipelines, const HostLayout& layout);
  /// Rebuilds it from other sources, and keeps the last good save until they have one. Call it from the
  /// thread that calls `begin_frame`.
  void set_stages(Pipeline pipeline, std::vector<ShaderSource> stages);

  /// Swaps finished reloads in, and frees what no frame needs any more. Call it outside a render pass, before
  /// any `bind` of the frame. `frame` only grows; `last_completed` may be negative. `cmd` must be
  /// submitted ahead of the frame's other work. If it is null there is no probing, and frames in flight may
  /// see a number edit early.
  void begin_frame(VkCommandBuffer cmd, std::int64_t frame, std::int64_t last_completed);

  /// Binds the current VkPipeline, and the spare set if one is in use. Returns false, having bound nothing,
  /// while there is no good save.
  bool bind(VkCommandBuffer cmd, Pipeline pipeline);
  /// For hosts that bind it themselves. An object that `bind` or this has given out lives until a frame that
  /// was given its successor has completed, so a command buffer may be submitted until it is recorded again.
  [[nodiscard]] CurrentPipeline current(Pipeline pipeline);
  /// For hosts that count references: the same object, which now also lives for as long as this pointer. It
  /// does not count as drawing with it. Drop it, on any thread, before the runtime is destroyed.
  [[nodiscard]] std::shared_ptr<const PipelineObject> share(Pipeline pipeline) const;

  /// Blocks until every job has finished, and swaps the results in: for start-up, tools and tests.
  void wait();

  /// Reloads whatever depends on the file.
  void file_changed(const std::filesystem::path& file);

  /// In the order of their creation. The span lasts until `begin_frame` or `wait`.
  [[nodiscard]] std::span<const Pipeline> pipelines() const;
  [[nodiscard]] const PipelineStatus& status(Pipeline pipeline) const;
  /// The inspector edits these, and the host applies them to its blocks, from one thread at a time.
  [[nodiscard]] Parameters& parameters(Pipeline pipeline);
  [[nodiscard]] const Target& target() const;

  // For tools, on the thread that calls `begin_frame`. References stay good when the runtime is moved.

  /// As the host gave them.
  [[nodiscard]] const PipelineOptions& options(Pipeline pipeline) const;
  /// The runtime's and the pipeline's, with the chosen variant over them.
  [[nodiscard]] std::vector<Define> defines(Pipeline pipeline) const;
  [[nodiscard]] const Choices& choices(Pipeline pipeline) const;
  /// Rebuilds the pipeline, if they differ from what it has.
  void choose(Pipeline pipeline, Choices choices);

  /// Starts to measure the last good save and the code before it, unless that has been done. It never waits:
  /// a later `begin_frame` or `wait` puts the driver's figures in the pipeline's status.
  StatisticsState request_statistics(Pipeline pipeline);
  /// A pipeline of `custom` needs one to have statistics. So does one of `graphics` whose `create` does not
  /// call GraphicsRequest::build.
  void set_statistics_builder(Pipeline pipeline, StatisticsBuilder builder);

  [[nodiscard]] SourceFiles& files();
  [[nodiscard]] const ReloadHistory& history() const;
  /// Null until the tool of that name fills it.
  [[nodiscard]] std::unique_ptr<ToolState>& tool_state(std::string_view tool);

 private:
  friend class Debugger;

  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace kiln
