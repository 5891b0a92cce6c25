// Shadertoy's dialect: iTime, iResolution and the rest need no declaring.
void mainImage(out vec4 colour, in vec2 pixel) {
  vec2 place = (2.0 * pixel - iResolution.xy) / iResolution.y;
  float ring = abs(length(place) - 0.6 - 0.1 * sin(iTime));
  colour = vec4(vec3(0.03, 0.015, 0.006) / ring, 1.0);
}
