// Add, remove or reorder members while the scene runs: the particles keep their places.
struct Particle {
  vec3 position;
  float speed;
};

layout(set = 0, binding = 0) ACCESS buffer Particles { Particle particles[]; };

vec3 flow(vec3 p) {
  float lift = 0.6 + 0.95 * p.y - p.y * p.y * p.y / 3.0 - dot(p.xz, p.xz) * (1.0 + 0.25 * p.y);
  return vec3((p.y - 0.7) * p.x - 3.5 * p.z, lift + 0.1 * p.y * p.x * p.x * p.x, 3.5 * p.x + (p.y - 0.7) * p.z);
}

// One step by the midpoint rule.
void advance(inout Particle particle, float seconds) {
  vec3 velocity = flow(particle.position + 0.5 * seconds * flow(particle.position));
  particle.position += seconds * velocity;
  particle.speed = length(velocity);
}
