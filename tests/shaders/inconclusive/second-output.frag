varying vec2 v_uv;
uniform sampler2D u_texture, glow;

void main() {
    gl_FragData[0] = texture2D(u_texture, v_uv);
    gl_FragData[1] = texture2D(glow, v_uv);
}
