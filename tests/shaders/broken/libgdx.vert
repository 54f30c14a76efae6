attribute vec4 a_position;
attribute vec4 a_color;
attribute vec2 a_texCoord0;
uniform mat4 u_projTrans;
varying vec4 v_color;
varying vec2 v_texCoords;
varying vec2 v_taps[2];
void main() {
    v_color = a_color;
    v_texCoords = a_texCoord0;
    v_taps[0] = a_texCoord0 - vec2(0.1, 0.0);
    v_taps[1] = a_texCoord0 + vec2(0.1, 0.0);
    gl_Position = u_projTrans * a_position;
}
