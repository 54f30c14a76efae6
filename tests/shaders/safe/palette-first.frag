uniform sampler2D colors;
uniform sampler2D picture;

void main() {
    vec4 index = texture2D(picture, gl_TexCoord[0].st);
    gl_FragColor = texture2D(colors, vec2(index.r, 0.5)) * index.a;
}
