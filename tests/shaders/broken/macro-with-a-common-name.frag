#define offset 0.02
#define px 1.0
varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    gl_FragColor = texture2D(u_texture, v_uv) * smoothstep(offset, px, v_uv.x); // <- raw-uv
}
