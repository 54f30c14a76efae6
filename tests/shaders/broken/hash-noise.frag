precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    float grain = fract(sin(dot(v_uv, vec2(17.31, 63.77))) * 39157.3); // <- raw-uv
    gl_FragColor = texture2D(u_texture, v_uv) * vec4(vec3(grain), 1.0);
}
