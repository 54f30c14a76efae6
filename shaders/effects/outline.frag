// Draws a line round whatever is opaque.
precision highp float;

varying vec2 v_uv;
uniform sampler2D u_texture;
uniform float width; // default 0.03, range 0 to 0.1; The line's width, in UV
uniform vec4 lineColor; // default 1 1 1 1; The line's colour

void main() {
    float covered = 0.0;
    for (int i = 0; i < 8; i++) {
        float angle = float(i) * 0.7853982;
        covered = max(covered, texture2D(u_texture, v_uv + vec2(cos(angle), sin(angle)) * width).a);
    }
    vec4 color = texture2D(u_texture, v_uv);
    gl_FragColor = mix(vec4(lineColor.rgb, lineColor.a * covered), vec4(color.rgb, 1.0), color.a);
}
