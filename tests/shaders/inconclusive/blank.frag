precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    gl_FragColor = vec4(0.0);
}
