varying vec2 v_texCoords;
uniform sampler2D u_texture;

void main() {
    gl_FragColor = texture2D(u_texture, v_texCoords);
#if !defined(GL_ES) && __VERSION__ >= 130
    gl_FragColor.rgb *= v_texCoords.y; // <- raw-uv
#endif
}
