varying vec2 v_vTexcoord;
uniform vec4 u_uvRect;
uniform vec2 u_texel;

void main() {
    vec4 color = texture2D(gm_BaseTexture, (floor(v_vTexcoord / u_texel) + 0.5) * u_texel);
    color.a *= (v_vTexcoord.y - u_uvRect.y) / u_uvRect.w;
    gl_FragColor = gm_PS_FogEnabled ? gm_FogColour : color;
}
