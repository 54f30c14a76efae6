precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform sampler2D mask;
vec4 look(sampler2D from, vec2 at);
vec4 both(vec2 at) { return look(u_texture, at) * look(mask, at).r; }
void main() {
    gl_FragColor = both(v_uv);
}
vec4 look(sampler2D from, vec2 at) { return texture2D(from, at); } // <- second-texture
