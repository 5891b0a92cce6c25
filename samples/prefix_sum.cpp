// An inclusive prefix sum within each workgroup, in workgroup memory. Binding 0 holds the numbers, which are
// summed in place, and binding 1 gets each workgroup's total, for a second pass to carry across workgroups.
#include <kiln/builder.hpp>

#include "write_shader.hpp"

using namespace kiln::sl;

int main(int argc, char** argv) {
  auto m = kiln::compute();
  auto width = m.spec_constant<uint>("width", 0, 128);
  m.workgroup_size(width);
  auto numbers = m.storage_buffer("Numbers", {.binding = 0}).member<Array<uint>>("numbers");
  auto totals =
      m.storage_buffer("Totals", {.binding = 1, .access = Access::write_only}).member<Array<uint>>("totals");
  auto sums = m.shared_array<uint>("sums", width);

  m.main([&] {
    Value<uint> lane = m.local_invocation_index();
    Value<uint> at = m.global_invocation_id().x();
    // Invocations past the end stay to the last barrier, and add zeros.
    auto in_range = at < numbers.length();
    auto sum = m.var<uint>("sum");
    m.when(in_range, [&] { sum = numbers[at]; });

    // After each round, a sum covers twice as many numbers.
    auto reach = m.var<uint>("reach", 1);
    m.loop_while([&] { return reach < width; },
                 [&] {
                   sums[lane] = sum;
                   m.barrier();
                   m.when(lane >= reach, [&] { sum += sums[lane - reach]; });
                   m.barrier();
                   reach *= 2;
                 });

    m.when(in_range, [&] { numbers[at] = sum; });
    m.when(lane == width - 1, [&] { totals[m.workgroup_id().x()] = sum; });
  });
  return write_shader(m.finish(), argc, argv);
}
