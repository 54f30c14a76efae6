// Rounds the four corners.
precision highp float;

varying vec2 v_uv;
uniform sampler2D u_texture;
uniform float radius; // default 0.25, range 0 to 0.5; The corners' radius, in UV

void main() {
    vec2 intoCorner = max(abs(v_uv - 0.5) - (0.5 - radius), 0.0);
    vec4 color = texture2D(u_texture, v_uv);
    color.a *= 1.0 - smoothstep(radius, radius + 0.008, length(intoCorner));
    gl_FragColor = color;
}
