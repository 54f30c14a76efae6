precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform vec4 uvRect;
void main() {
    float across = (v_uv.x - uvRect.x) / uvRect.z; // <- rotation
    gl_FragColor = texture2D(u_texture, v_uv) * across;
}
