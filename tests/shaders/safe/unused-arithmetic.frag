precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
vec2 twist(vec2 at) { return at * at; }
void main() {
    vec2 unused = v_uv * 2.0;
    gl_FragColor = texture2D(u_texture, vec2(v_uv.x, v_uv.y)).bgra;
}
