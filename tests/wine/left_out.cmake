# The tests and cases that do not run under Wine, each with its reason.
kiln_leave_out(disk BECAUSE "it fills the disk by preloading a library into Linux's C library")
kiln_leave_out(other-driver BECAUSE "its stand-in driver is one for Linux's loader")
kiln_leave_out(layering BECAUSE "it reads only the source")
