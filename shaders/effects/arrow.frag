// Repeats the texture along u and scrolls it.
precision highp float;

varying vec2 v_uv;
uniform sampler2D u_texture;
uniform float u_time;
uniform float repeat; // default 3, range 1 to 10; How many times the picture fits
uniform float speed; // default -0.5, range -3 to 3; Pictures a second. Negative moves towards higher u

void main() {
    vec2 uv = vec2(fract(v_uv.x * repeat + u_time * speed), v_uv.y);
    gl_FragColor = texture2D(u_texture, uv);
}
