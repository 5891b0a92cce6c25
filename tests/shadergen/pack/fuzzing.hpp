// What the fuzzer and the tests share. A checksum stops nearly any mutation at the door, so these forge them.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace kiln::test {

/// Makes every checksum of a pack right, whatever else is wrong with it.
void reseal(std::string& pack);

/// Edits what one chunk holds, and puts it back at the end of the pack. `choice` may be any number.
void edit_chunk(std::string& pack, std::size_t choice, const std::function<void(std::string&)>& edit);

/// Calls every function of the reader. Returns whether all succeeded.
bool read_whole_pack(std::string_view pack);

}  // namespace kiln::test
