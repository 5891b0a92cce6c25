// Writes SPIR-V from calls whose types are known only at run time, for graphs and compilers. To write a
// shader by hand, use <kiln/builder.hpp>.
//
// Every call is checked. The first error sticks: later calls do nothing, their results may be passed on
// freely, and finish() returns the error. An Emitter serves one thread at a time, and shares nothing with
// others. The files in kiln/emit are this header's parts, and may move in any release.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <kiln/emit/interface.hpp>
#include <kiln/emit/operations.hpp>
#include <kiln/emit/types.hpp>
#include <kiln/shader.hpp>
#include <kiln/target.hpp>

namespace kiln::emit {

/// A view of items that lasts for one call: a braced list, or any contiguous range.
template <class T>
struct List : std::span<const T> {
  using std::span<const T>::span;
  List(std::span<const T> items) : std::span<const T>(items) {}
  List(std::initializer_list<T> items) : std::span<const T>(items.begin(), items.size()) {}
};

struct Codegen;

class Emitter {
 public:
  explicit Emitter(const Target& target = {}, Options options = {});
  ~Emitter();
  Emitter(const Emitter&) = delete;
  Emitter& operator=(const Emitter&) = delete;

  // Types. Equal descriptions give equal types. None has a layout until it is put in a block.

  /// A length of 0 makes a runtime array, which may only end a storage block or lie behind an address.
  Type array(Type element, std::uint32_t length = 0);
  /// The length is a constant or a specialization constant. The latter kind of array cannot go in a block.
  Type array(Type element, Value length);
  Type structure(std::string_view name, List<Field> fields, Packing packing = Packing::padded);
  /// Void for a number, a descriptor or after an error.
  [[nodiscard]] Type type_of(Operand operand) const;
  /// As GLSL spells it.
  [[nodiscard]] std::string name_of(Type type) const;

  // Entry points. Inputs, outputs and built-ins belong to one of them, and all else to the module.

  /// For a vertex, fragment or compute shader. begin_entry_point() gives it its name and body.
  EntryPoint entry_point(Stage stage);
  Place input(EntryPoint entry, std::string_view name, Type type, std::uint32_t location,
              Varying varying = {});
  Place output(EntryPoint entry, std::string_view name, Type type, std::uint32_t location,
               Varying varying = {});
  /// `length` is for the arrays of clip and cull distances.
  Place built_in(EntryPoint entry, BuiltIn which, std::uint32_t length = 1);
  void set_mode(EntryPoint entry, Mode mode);
  /// Each is a u32 constant or specialization constant. The size is 1, 1, 1 until it is set.
  void set_workgroup_size(EntryPoint entry, Operand x, Operand y = 1, Operand z = 1);

  // Resources. A block may gain members at any time. Each member of an array of blocks, like an array of
  // images, must be indexed by descriptor before any other use.

  Block uniform_block(std::string_view name, Slot slot, Layout layout = Layout::standard, Count count = {});
  Block storage_block(std::string_view name, Slot slot, Layout layout = Layout::standard, Count count = {});
  /// The same name gives the same block. An entry point may use one such block.
  Block push_constants(std::string_view name, Layout layout = Layout::standard);
  Place member(Block block, const Field& field);
  /// A sampler, an image or a texel buffer.
  Place descriptor(std::string_view name, DescriptorType type, const ImageType& image, Slot slot,
                   Count count = {});
  Place input_attachment(std::string_view name, Scalar texel, std::uint32_t index, Slot slot);

  // Constants. They may be made anywhere, and used everywhere.

  /// A number that does not fit the type is an error. For a vector it fills every component.
  Value constant(Type type, Operand number);
  Value zero(Type type);
  /// Outside functions, add, subtract, multiply and divide work on 32-bit integer ones, and give another.
  Value spec_constant(std::string_view name, Scalar type, std::uint32_t id, Operand initial);

  // Memory.

  /// In a function it is local to the current scope, and outside one it is private to each invocation and
  /// needs a constant to start from. Without an initial value it starts at zero.
  Place variable(std::string_view name, Type type, Operand initial = {});
  /// Shared by a workgroup. Its contents start undefined.
  Place workgroup_variable(std::string_view name, Type type);
  /// What a buffer device address points at. The address must be aligned as the layout aligns the type.
  Place dereference(Operand address, Type type, Layout layout = Layout::standard);
  /// A member, element, column or component. A struct's index must be constant.
  Place index(Place place, Operand index);
  /// The value that an operand has now, which must be of the `expected` type if one is given. Otherwise a
  /// bare number is a bool, i32, u32 or f32.
  Value load(Operand operand, Type expected = {});
  void store(Place place, Operand value);
  /// Takes letters as swizzle() does, each at most once, and leaves the other components untouched.
  void store_components(Place vector, std::string_view components, Operand value);
  /// The u32 length of a storage block's runtime array.
  Value array_length(Place array);
  /// Relaxed in order. Returns the value from before. Only compare_exchange takes `expected`.
  Value atomic(Atomic op, Place place, Operand value = {}, Operand expected = {});
  void barrier(Barrier barrier, Memory memory);

  // Values. One may be used until the scope in which it was made ends, and only in that function.

  Value apply(Op op, List<Operand> operands);
  /// A vector takes scalars and vectors, or one scalar for all. A matrix takes columns, all its scalars, one
  /// scalar for its diagonal, or a matrix to crop or extend. Constant parts give a constant.
  Value construct(Type type, List<Operand> parts);
  Value extract(Operand composite, Operand index);
  /// One to four letters, from "xyzw" or from "rgba".
  Value swizzle(Operand vector, std::string_view components);
  /// Converts each component. An integer is extended according to its own signedness.
  Value convert(Scalar to, Operand value);
  /// Between numbers, vectors and addresses with the same number of bits.
  Value bit_cast(Type to, Operand value);
  /// A `cluster` other than 0 reduces each run of that many invocations apart.
  Value subgroup_fold(Fold fold, Operand value, Scan scan = Scan::reduce, std::uint32_t cluster = 0);

  // Images. An array's layer is the last coordinate.

  /// Pairs a sampled image with a sampler, to stand where a combined image sampler does.
  Place combine(Place image, Place sampler);
  Value sample(Place texture, Operand coordinates, const Sampling& sampling = {});
  /// Takes only an offset and a reference depth from `sampling`.
  Value gather(Place texture, Operand coordinates, std::uint32_t component = 0,
               const Sampling& sampling = {});
  /// One unfiltered texel of any image. `level` is the sample if the image is multisampled. An input
  /// attachment takes no coordinates.
  Value fetch(Place image, Operand coordinates, Operand level = {});
  void write(Place image, Operand coordinates, Operand texel, Operand sample = {});
  /// A texel of a storage image whose format is r32i, r32ui or r32f, for atomic() alone.
  Place texel(Place image, Operand coordinates, Operand sample = {});
  Value query(ImageQuery query, Place image, Operand argument = {});

  // Functions and control flow. end() closes the innermost function, if, loop or switch. Code that cannot be
  // reached is an error.

  void begin_entry_point(EntryPoint entry, std::string_view name = "main");
  /// May begin while another function is open. It can be called once it has ended, so nothing can recurse.
  Function begin_function(std::string_view name, Type result, List<Parameter> parameters);
  Value parameter(std::uint32_t index);
  Place inout_parameter(std::uint32_t index);
  Value call(Function function, List<Operand> arguments);
  void begin_if(Operand condition);
  void begin_else();
  /// Repeats until it is left.
  void begin_loop();
  /// Begins the part of a loop that runs between iterations, where continue_loop() goes. It cannot be left
  /// early.
  void begin_step();
  void begin_switch(Operand selector);
  /// Cases do not fall through. Without values it is the default.
  void begin_case(List<Operand> values);
  void end();

  /// These three act on the innermost loop, even from within a switch.
  void break_loop();
  void break_unless(Operand condition);
  void continue_loop();
  void return_from_function(Operand value = {});
  /// Ends the fragment's invocation.
  void discard();
  /// Drops the fragment, but runs on so that its neighbours' derivatives stay defined.
  void demote();
  /// False after a break, continue, return or discard, and after a construct that no path leaves.
  [[nodiscard]] bool reachable() const;

  // Debugging.

  void set_name(Value value, std::string_view name);
  /// Gives a source line to the code emitted since the last mark, and to an error among it.
  void mark_line(std::string_view file, std::uint32_t line);
  /// Records an error of the caller's own, unless there is one already.
  void fail(std::string code, std::string message);
  /// The first error so far, or null.
  [[nodiscard]] const Diagnostic* error() const;

  // Results. Either call ends the Emitter's work.

  /// The legal module, validated and with its first entry point reflected.
  [[nodiscard]] Result<Shader> finish();
  /// The same words, without the time that validation and reflection take.
  [[nodiscard]] Result<std::vector<std::uint32_t>> finish_words();

 private:
  std::unique_ptr<Codegen> codegen_;
};

}  // namespace kiln::emit
