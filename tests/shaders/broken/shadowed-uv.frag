precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    vec4 color = texture2D(u_texture, v_uv);
    for (vec2 v_uv = vec2(0.0); v_uv.x < 2.0; v_uv.x += 1.0) {
        color.r *= 0.9 + v_uv.x * 0.05;
    }
    color.a *= v_uv.y; // <- raw-uv
    gl_FragColor = color;
}
