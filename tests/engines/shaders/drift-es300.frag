#version 300 es
// Reads past every edge, and shades by position so that a wrong turn or direction shows.
precision highp float;

in vec2 v_uv;
out vec4 color;
uniform sampler2D u_texture;

void main() {
    color = texture(u_texture, v_uv * 1.3 - vec2(0.21, 0.12)) * vec4(v_uv, 1.0, 1.0);
}
