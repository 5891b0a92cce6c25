# The tests and cases that do not run under Wine, each with its reason.
kiln_leave_out(disk BECAUSE "it fills the disk by preloading a library into Linux's C library")
kiln_leave_out(other-driver BECAUSE "its stand-in driver is one for Linux's loader")
kiln_leave_out(layering BECAUSE "it reads only the source")
kiln_leave_out(attach BECAUSE "it sends POSIX signals to Linux's programs")
kiln_leave_out(attach_programs BECAUSE "its programs are Debian's")
kiln_leave_out(attach_window BECAUSE "its program is Debian's vkcube")
kiln_leave_out(sources BECAUSE "its modules come from Linux's glslc")
