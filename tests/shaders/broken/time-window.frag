precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform float u_time;
void main() {
    vec4 color = texture2D(u_texture, v_uv);
    if (u_time > 100.0 && u_time < 101.0) {
        color.rgb *= v_uv.x; // <- raw-uv
    }
    gl_FragColor = color;
}
