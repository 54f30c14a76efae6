varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    if (length(max(abs(v_uv - 0.5) - 0.46, 0.0)) > 0.04) discard; // <- raw-uv
    gl_FragColor = texture2D(u_texture, v_uv);
}
