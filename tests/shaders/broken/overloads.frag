precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
vec4 tap(sampler2D from, vec2 at) { return texture2D(from, at); } // <- texel-size outside-frame rotation
vec4 tap(vec2 at, sampler2D from) { return tap(from, at + 0.1); }
void main() {
    gl_FragColor = tap(v_uv, u_texture);
}
