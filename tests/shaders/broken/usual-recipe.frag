precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
uniform vec4 u_uvOffset;
uniform float u_uvRotated;
void main() {
    vec2 n = (v_uv - u_uvOffset.xy) / (u_uvOffset.zw - u_uvOffset.xy);
    if (u_uvRotated > 0.5) { n = vec2(n.y, 1.0 - n.x); }
    vec2 wave = vec2(sin(n.y * 20.0) * 0.05, 0.0);
    gl_FragColor = texture2D(u_texture, v_uv + wave); // <- texel-size outside-frame rotation
}
