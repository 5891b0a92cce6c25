#version 450
layout(local_size_x = 8) in;
layout(binding = 0) writeonly buffer Results { int results[]; };

void main() {
  int base = int(gl_GlobalInvocationID.x);
  int power = 1;
  for (int i = 0; i < EXPONENT; ++i) power *= base;
#ifdef NEGATE
  power = -power;
#endif
  results[base] = power;
}
