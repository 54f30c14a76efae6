#version 300 es
// Rounds the four corners, in GLSL ES 3.00.
precision highp float;

in vec2 vUV;
out vec4 fragColor;
uniform sampler2D uTexture;
uniform float radius; // default 0.25, range 0 to 0.5

void main() {
    vec2 intoCorner = max(abs(vUV - 0.5) - (0.5 - radius), 0.0);
    float keep = 1.0 - smoothstep(radius, radius + 0.008, length(intoCorner));
    fragColor = texture(uTexture, vUV);
    fragColor.a *= keep;
}
