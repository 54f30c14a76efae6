precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
vec4 sampled(vec2 at) { return texture2D(u_texture, at); }
void main() {
    vec3 point = vec3(v_uv, 1.0);
    gl_FragColor = 1.0 - sampled(point.xy) * 0.5;
}
