// Rings of water that spread from the centre.
precision highp float;

varying vec2 v_uv;
uniform sampler2D u_texture;
uniform float u_time;
uniform float amplitude; // default 0.035, range 0 to 0.1; How far a wave moves the picture, in UV
uniform float frequency; // default 22, range 0 to 60; How close together the rings are
uniform float speed; // default 3, range 0 to 10; How fast the rings spread

void main() {
    vec2 fromCentre = v_uv - 0.5;
    float radius = length(fromCentre);
    float wave = sin(radius * frequency - u_time * speed);
    vec2 uv = v_uv + fromCentre / (radius + 0.1) * wave * amplitude;
    gl_FragColor = texture2D(u_texture, uv);
}
