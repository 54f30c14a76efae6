#ifndef IS_PLAIN
#define IS_PLAIN 1
#endif
varying vec2 v_uv;
uniform sampler2D u_texture;

void main() {
    gl_FragColor = texture2D(u_texture, v_uv);
#if !IS_PLAIN
    gl_FragColor.a *= v_uv.x; // <- raw-uv
#endif
}
