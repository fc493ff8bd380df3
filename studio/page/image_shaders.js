// For labels and fields, and the dots on them.

// Dark to light, and readable without telling red from green: stops of the viridis scale.
export const SCALE = [
  [68, 1, 84],
  [65, 68, 135],
  [42, 120, 142],
  [34, 168, 132],
  [122, 209, 81],
  [253, 231, 37],
];

export const IMAGE_VERTEX = `
out vec2 place;
void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0, 1);
}`;

export const IMAGE_FRAGMENT = `
uniform highp usampler2D image;
uniform float isField, outline;
uniform vec2 range, reach;
in vec2 place;
out vec4 colour;
const vec3 stops[] = vec3[](${SCALE.map((stop) => `vec3(${stop})`)});

uint wordAt(vec2 offset) { return texture(image, place + offset).r; }

// Steps through the light colours by a stride that is coprime to their number.
vec3 colourOfLabel(uint label) {
  const uint light = 176u, all = light * light * light, stride = 3391147u;
  uint factor = (label + 1u) % all, index = 0u;
  for (int shift = 16; shift >= 0; shift -= 8)
    index = (index * 256u + factor * (stride >> shift & 255u)) % all;
  return vec3(uvec3(index, index / light, index / (light * light)) % light + 80u);
}

vec3 colourOfValue(uint bits) {
  if ((bits & 0x7FFFFFFFu) > 0x7F800000u) return vec3(27, 35, 54); // NaN
  float along = 5.0 * clamp((uintBitsToFloat(bits) - range.x) / range.y, 0.0, 1.0);
  int below = min(int(along), 4);
  return mix(stops[below], stops[below + 1], along - float(below));
}

void main() {
  uint word = wordAt(vec2(0));
  vec3 own = isField > 0.0 ? colourOfValue(word) : colourOfLabel(word);
  vec2 across = vec2(reach.x, -reach.y);
  uvec4 around = uvec4(wordAt(reach), wordAt(-reach), wordAt(across), wordAt(-across));
  float edge = min(dot(vec4(notEqual(around, uvec4(word))), vec4(0.45)), 1.0);
  colour = vec4(mix(own, vec3(10, 14, 23), edge * outline) / 255.0, 1);
}`;

export const DOT_VERTEX = `
in vec2 pixel;
uniform vec2 pixels;
uniform float size, lit;
out float diameter;
void main() {
  vec2 place = (pixel + 0.5) / pixels;
  gl_Position = vec4(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0, 1);
  gl_PointSize = diameter = float(gl_VertexID) == lit ? 1.5 * size + 4.0 : size;
}`;

export const DOT_FRAGMENT = `
in float diameter;
out vec4 colour;
void main() {
  float inside = (0.5 - distance(gl_PointCoord, vec2(0.5))) * diameter;
  float core = diameter < 5.0 ? 0.0 : clamp(inside - 0.19 * diameter, 0.0, 1.0);
  colour = vec4(mix(vec3(0.04, 0.05, 0.09), vec3(1), core), clamp(inside, 0.0, 1.0));
}`;
