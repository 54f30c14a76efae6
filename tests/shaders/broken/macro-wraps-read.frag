precision highp float;
varying vec2 v_uv;
uniform sampler2D u_texture;
#define SPRITE u_texture
#define TAP(x, y) texture2D(SPRITE, v_uv + vec2(x, y)) // <- texel-size outside-frame rotation
#define BOTH(d) (TAP(d, 0.0) + TAP(2.0 * d, 0.0))
void main() {
    gl_FragColor = BOTH(0.05) * 0.5;
}
