precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform vec4 u_uvOffset;
uniform float u_uvRotated;
void main() {
    vec2 n = (v_uv - u_uvOffset.xy) / (u_uvOffset.zw - u_uvOffset.xy);
    if (u_uvRotated > 0.5) { n = vec2(n.y, 1.0 - n.x); }
    vec4 color = texture2D(u_texture, v_uv);
    color.a *= 1.0 - smoothstep(0.24, 0.26, length(max(abs(n - 0.5) - 0.25, 0.0)));
    gl_FragColor = color * vec4(n, 1.0, 1.0);
}
