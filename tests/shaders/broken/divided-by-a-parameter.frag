precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform vec2 cells;
void main() {
    vec2 uv = floor(v_uv * cells) / cells; // <- raw-uv
    gl_FragColor = texture2D(u_texture, uv); // <- outside-frame
}
