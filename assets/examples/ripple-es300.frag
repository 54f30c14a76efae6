#version 300 es
// Rings of water that spread from the centre, in GLSL ES 3.00.
precision highp float;

in vec2 vUV;
out vec4 fragColor;
uniform sampler2D uTexture;
uniform float uTime;
uniform float amplitude; // default 0.035, range 0 to 0.1
uniform float frequency; // default 22, range 0 to 60
uniform float speed; // default 3, range 0 to 10

void main() {
    vec2 fromCentre = vUV - 0.5;
    float radius = length(fromCentre);
    float wave = sin(radius * frequency - uTime * speed);
    vec2 uv = vUV + fromCentre / (radius + 0.1) * wave * amplitude;
    fragColor = texture(uTexture, uv);
}
