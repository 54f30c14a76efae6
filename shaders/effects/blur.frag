// A 5 by 5 blur, weighted by alpha.
precision highp float;

varying vec2 v_uv;
uniform sampler2D u_texture;
uniform float radius; // default 0.03, range 0 to 0.1; How far the blur reaches, in UV

void main() {
    vec4 sum = vec4(0.0);
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            vec4 color = texture2D(u_texture, v_uv + vec2(x, y) * radius * 0.5);
            sum += vec4(color.rgb * color.a, color.a) * float((3 - x * x / 2) * (3 - y * y / 2));
        }
    }
    gl_FragColor = vec4(sum.rgb / max(sum.a, 0.001), sum.a / 121.0);
}
