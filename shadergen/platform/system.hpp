// What the system knows of this process and its user.
#pragma once

#include <cstddef>
#include <ctime>
#include <filesystem>
#include <string>

namespace kiln::platform {

/// A scheduler may have given this process only some of the machine.
[[nodiscard]] std::size_t usable_cores();

/// Bytes that change whenever this program, or a library that it has loaded, is rebuilt.
[[nodiscard]] std::string build_ids();

[[nodiscard]] bool standard_error_is_terminal();

/// A standard stream that is closed gives its number to the next file that is opened. This fills such places
/// with something on which reads and writes still fail.
void occupy_standard_streams();

/// A write past the limit on a file's size then fails as on a full disk, and does not end the process.
void survive_file_size_limit();

/// Unlike std::localtime, any thread may call it.
[[nodiscard]] std::tm local_time(std::time_t time);

/// Where programs keep what they can make again, and what they remember. Empty if the user has no home.
[[nodiscard]] std::filesystem::path user_cache_folder();
[[nodiscard]] std::filesystem::path user_state_folder();

/// One that always exists and hardly ever changes.
[[nodiscard]] std::filesystem::path system_folder();

/// The system's own fonts: the monospace one, and the one for labels. Empty where each distribution has
/// others.
[[nodiscard]] std::filesystem::path system_font();
[[nodiscard]] std::filesystem::path system_ui_font();

/// Only while the process has no other threads.
void set_environment(const char* name, const char* value);

}  // namespace kiln::platform
