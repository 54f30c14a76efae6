// Reads past every edge, and shades by position so that a wrong turn or direction shows.
precision highp float;

varying vec2 v_uv;
uniform sampler2D u_texture;

void main() {
    gl_FragColor = texture2D(u_texture, v_uv * 1.3 - vec2(0.21, 0.12)) * vec4(v_uv, 1.0, 1.0);
}
