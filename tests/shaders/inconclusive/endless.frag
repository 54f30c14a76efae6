precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    float x = 0.0;
    while (x >= 0.0) { x += 1.0; }
    gl_FragColor = texture2D(u_texture, v_uv) * x;
}
