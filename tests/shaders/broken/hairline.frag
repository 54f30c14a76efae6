precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform float width; // default 0.1, range 0 to 0.2
void main() {
    gl_FragColor = vec4(step(distance(v_uv.y, 0.5), width) + step(distance(v_uv.x, 0.5), width)); // <- raw-uv
}
