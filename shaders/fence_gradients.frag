#version 300 es
// The arrow effect, with the mip level chosen from the coordinate before it wraps.
precision highp float;

in vec2 v_uv;
out vec4 color;
uniform sampler2D u_texture;
uniform float u_time;
uniform float repeat;
uniform float speed;

void main() {
    vec2 uv = vec2(v_uv.x * repeat + u_time * speed, v_uv.y);
    color = textureGrad(u_texture, vec2(fract(uv.x), uv.y), dFdx(uv), dFdy(uv));
}
