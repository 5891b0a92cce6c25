# The tests and cases that do not run under Wine, each with its reason. CLASS.* stands for every case of a class.

# What is about Linux, or the same in every build.
kiln_leave_out(disk BECAUSE "it fills the disk by preloading a library into Linux's C library")
kiln_leave_out(other-driver BECAUSE "its stand-in driver is one for Linux's loader")
kiln_leave_out(layering BECAUSE "it reads only the source")
kiln_leave_out(attach BECAUSE "it sends POSIX signals to Linux's programs")
kiln_leave_out(attach_programs BECAUSE "its programs are Debian's")
kiln_leave_out(attach_window BECAUSE "its program is Debian's vkcube")
kiln_leave_out(live CASES Live.test_each_refusal_has_one_message_and_its_exit_code BECAUSE "it takes X11's display away")
kiln_leave_out(install BECAUSE "it makes Linux's packages, for which the test zip stands")
foreach(name neovim vscode)
  kiln_leave_out(${name} BECAUSE "its editor is a program for Linux")
endforeach()
kiln_leave_out(editor_link CASES Link.test_an_attached_program_previews_too BECAUSE "its program is Debian's vkcube")
kiln_leave_out(editor_link CASES Link.test_only_the_user_can_reach_the_channel
               Link.test_a_channel_whose_folder_is_open_to_others_is_not_joined
               BECAUSE "they are about a socket's folder, and the test pipe-owner stands for them")
foreach(name docs fetch)
  kiln_leave_out(${name} BECAUSE "it builds and runs hosts for Linux")
endforeach()
kiln_leave_out(bake CASES Bake.test_the_command_allocates_with_mimalloc_unless_it_is_sanitized
               BECAUSE "it asks Linux's dynamic linker")
kiln_leave_out(bake CASES Bake.test_a_pack_keeps_its_permissions
               BECAUSE "it reads POSIX modes, which do not survive Wine's translation into access lists and back")
kiln_leave_out(bake CASES Bake.test_a_killed_bake_leaves_the_old_pack_and_a_terminal_shows_progress
               BECAUSE "Wine makes no console of a terminal that is only standard error")
kiln_leave_out(glslc CASES Glslc.test_version_needs_no_input
               BECAUSE "its link would be to the launcher, and the test paths has a copy of kiln.exe by that name")
kiln_leave_out(build CASES Build.test_the_pack_only_sample BECAUSE "it inspects the sample as a program for Linux")
kiln_leave_out(test-command CASES Runs.test_a_hang_and_a_crash_fail_alone
               BECAUSE "it finds a worker in /proc, and ends it by a POSIX signal")

set(reason "Wine can start Linux's programs, but not wait for them")
foreach(name external hlsl)
  kiln_leave_out(${name} BECAUSE ${reason})
endforeach()
kiln_leave_out(lsp_trust CASES Trust.test_a_compiler_runs_in_a_trusted_workspace
               Trust.test_a_compiler_that_hangs_ends_with_the_server BECAUSE ${reason})
kiln_leave_out(errors CASES Terminal.test_marks_the_word_at_another_compilers_column BECAUSE ${reason})
kiln_leave_out(bake CASES Bake.test_an_external_compiler_serves_bake_and_render
               Bake.test_the_largest_shader_is_compiled_first BECAUSE ${reason})
kiln_leave_out(sources CASES Fingerprints.IgnoreDebugInformation Search.TakesDebugInformationOverACopy
               Following.HlslIsFollowedThroughItsOutputEvenInAFolderThatIsMadeAgain
               Search.TakesDefinesFromDebugInformation BECAUSE ${reason})
kiln_leave_out(clips CASES Encoding.* Failing.test_a_clip_does_not_replace_a_texture
               Failing.test_an_ffmpeg_that_dies_gives_its_reason
               Failing.test_an_interrupt_ends_ffmpeg_and_leaves_nothing BECAUSE ${reason})
kiln_leave_out(workspace-window CASES Workspace.test_a_recording_has_every_frame_and_a_name_of_its_own
               Workspace.test_recording_without_ffmpeg_says_so BECAUSE ${reason})

set(reason "Linux's Make and Ninja cannot follow a depfile whose paths have a drive")
kiln_leave_out(build CASES Build.test_cmake BECAUSE ${reason})
kiln_leave_out(depfile CASES Depfiles.test_cmake_builds_under_such_a_folder BECAUSE ${reason})
kiln_leave_out(depfile CASES Depfiles.test_a_bake_names_such_files_and_folders
               Depfiles.test_a_rule_on_standard_output_has_no_place_for_links
               BECAUSE "on Windows a rule has no links, and a name no '|'")

set(reason "Wine neither makes symbolic links nor reports Linux's")
kiln_leave_out(glsl CASES Glsl.FollowsLinksAndOddPaths BECAUSE ${reason})
kiln_leave_out(lsp_positions CASES Positions.test_an_include_that_is_open_through_a_link BECAUSE ${reason})
kiln_leave_out(reload CASES Saves.LinksAndReplacedFoldersAreFollowed BECAUSE ${reason})
kiln_leave_out(verdicts CASES Pictures.test_a_shared_reference_changes_only_if_all_its_tests_agree
               Searches.test_linked_folders_are_entered_once BECAUSE ${reason})
kiln_leave_out(sources CASES Tree.FollowsLinksOnceAndNeverUpwards BECAUSE ${reason})
