precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
void main() {
    vec4 color = texture2D(u_texture, v_uv);
    if (distance(color.rgb, vec3(0.2, 0.6, 0.4)) < 0.004) {
        color.rgb = vec3(v_uv, 0.0); // <- raw-uv
    }
    gl_FragColor = color;
}
