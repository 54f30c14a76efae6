varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    float field = texture2D(u_texture, v_uv).a;
    gl_FragColor = vec4(vec3(1.0), clamp((field - 0.5) / max(fwidth(field), 0.001) + 0.5, 0.0, 1.0));
}
