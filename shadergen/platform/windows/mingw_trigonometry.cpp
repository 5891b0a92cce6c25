// MinGW's own sin and cos use the x87, whose pi has only 66 bits, so glslang would fold cos(radians(90.0)) to
// another float than on Linux. The linker's --wrap sends the command's calls here, and so to Windows's own.
extern "C" {

extern double (*__imp_sin)(double);
extern double (*__imp_cos)(double);

double __wrap_sin(double angle) { return __imp_sin(angle); }
double __wrap_cos(double angle) { return __imp_cos(angle); }
}
