precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform vec3 keyColor;
void main() {
    vec4 color = texture2D(u_texture, v_uv);
    if (distance(color.rgb, keyColor) < 0.3) discard;
    gl_FragColor = color;
}
