precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform sampler2D mask;
vec4 inner(sampler2D from, vec2 at) { return texture2D(from, at); } // <- second-texture
vec4 outer(vec2 at, sampler2D from) { return inner(from, at); }
void main() {
    gl_FragColor = outer(v_uv, u_texture) * outer(v_uv, mask).r;
}
