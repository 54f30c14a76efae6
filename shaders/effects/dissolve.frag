// Burns the sprite away where a second texture is dark.
precision highp float;

varying vec2 v_uv;
uniform sampler2D u_texture;
uniform sampler2D noise;
uniform float amount; // default 0.42, range 0 to 1; How much has burnt away
uniform vec3 edgeColor; // default 1 0.55 0.1; The colour of the burning edge

void main() {
    vec4 color = texture2D(u_texture, v_uv);
    float left = texture2D(noise, v_uv).r - amount;
    color.rgb = mix(edgeColor, color.rgb, smoothstep(0.02, 0.09, left));
    color.a *= smoothstep(0.0, 0.02, left);
    gl_FragColor = color;
}
