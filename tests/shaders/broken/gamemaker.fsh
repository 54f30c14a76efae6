varying vec2 v_vTexcoord;
varying vec4 v_vColour;
void main() {
    vec2 cell = floor(v_vTexcoord * 8.0) / 8.0; // <- raw-uv
    gl_FragColor = v_vColour * texture2D(gm_BaseTexture, cell); // <- outside-frame
}
